ALTER TABLE "requests" DROP CONSTRAINT "requests_agent_fk";
