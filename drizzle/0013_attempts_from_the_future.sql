-- A count that began in the future goes too: the clock was set back, and it would lock a person out for as long.
CREATE OR REPLACE FUNCTION doorward_count_attempt(who text, window_seconds integer) RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  counted integer := 0;
BEGIN
  DELETE FROM sign_in_attempts
    WHERE since NOT BETWEEN now() - interval '1 day' AND now() + interval '1 minute'
      OR (subject = who AND (window_seconds = 0 OR since < now() - make_interval(secs => window_seconds)));
  IF window_seconds > 0 THEN
    INSERT INTO sign_in_attempts VALUES (who, 1, now())
      ON CONFLICT (subject) DO UPDATE SET attempts = sign_in_attempts.attempts + 1
      RETURNING attempts INTO counted;
  END IF;
  RETURN to_json(counted);
END $$;
