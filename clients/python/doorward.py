"""A client for Doorward: guarded tools, questions, runs and reviewed answers.

One file, the standard library alone, Python 3.9 or later. Install it with pip, or copy it beside your code.
"""

from __future__ import annotations

import asyncio
import copy
import functools
import hashlib
import http.client
import inspect
import json
import os
import random
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
import warnings
from datetime import datetime
from typing import Any, Callable, Optional, Union

__all__ = ["AgentAdapterKit", "CodexSelfUseAdapter", "Doorward", "DoorwardError", "NotAllowed", "Run"]

_DEFAULT_URL = "http://127.0.0.1:8787"
_LONG_POLL_SECONDS = 25
_TEXT_FIELDS = ("raw_output", "output", "text", "content", "answer", "final_output")
_LEADS = {
    "blocked": "Doorward blocked this call, and it did not run.",
    "returned": "Doorward returned this call, and it did not run.",
    "held": "This call is pending: it waits for a person, and has not run.",
    "denied": "A person denied this call, and it did not run.",
    "expired": "The request for this call expired, and it did not run.",
    "withdrawn": "The request for this call was withdrawn, and it did not run.",
    "already_ran": "This call has already run once, and was not run again.",
    "unusable_edit": "A person edited this call into one that this tool cannot make, and it did not run.",
}


class DoorwardError(Exception):
    """A refusal by the gateway or, with status 0, a call that got no reply."""

    def __init__(self, status: int, code: str, detail: str, retry_after: Optional[float] = None):
        super().__init__(detail)
        self.status, self.code, self.detail, self.retry_after = status, code, detail, retry_after

    @property
    def away(self) -> bool:
        return self.code == "gateway_away" or self.status in (502, 503, 504)


class NotAllowed(Exception):
    """The tool did not run. The message is written for the model."""

    def __init__(self, code: str, request: dict):
        parts = [_LEADS.get(code, "This call did not run.")]
        if request.get("kind") == "question":
            parts = [f"This question has no answer: it is {code}."]
        if code in ("blocked", "returned", "denied", "held"):
            parts.append(f"Reason: {request.get('reason')}")
        if code in ("blocked", "returned") and request.get("advice"):
            parts.append(request["advice"])
        super().__init__(" ".join(parts))
        self.code, self.request = code, request


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """A followed redirect would carry the key to another address."""

    def redirect_request(self, *_args: Any) -> None:
        return None


class Doorward:
    def __init__(
        self,
        url: Optional[str] = None,
        token: Optional[str] = None,
        *,
        session_id: Optional[str] = None,
        goal: Optional[str] = None,
        retry_seconds: float = 10,
        on_hold: Optional[Callable[[dict], None]] = None,
    ):
        self.url = (url or os.environ.get("DOORWARD_URL") or _DEFAULT_URL).rstrip("/")
        address = urllib.parse.urlsplit(self.url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError(f"Doorward's address must be an http or https URL, such as {_DEFAULT_URL}.")
        self._token = (token or os.environ.get("DOORWARD_TOKEN") or "").strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise ValueError("The Doorward key holds characters that no key has.")
        self.session_id, self.goal, self.retry_seconds, self.on_hold = session_id, goal, retry_seconds, on_hold
        self.run_id: Optional[str] = None
        local = address.hostname in ("localhost", "127.0.0.1", "::1")
        self._opener = urllib.request.build_opener(_NoRedirect, urllib.request.ProxyHandler({} if local else None))

    def guard(
        self,
        tool: Optional[Callable] = None,
        *,
        name: Optional[str] = None,
        ask: Union[bool, Callable[[dict], bool]] = False,
        timeout: Optional[float] = None,
        source: Optional[str] = None,
    ) -> Callable:
        """Decorates a function, plain or async, whose arguments are JSON values.

        Each call is submitted, waits if it is held, is redeemed, runs and is reported. A call that may not run
        raises NotAllowed. Pass `_call_id=` to a call to make it safe to repeat. A parameter named `_note` gets the
        approver's note, or None. `source` says that the output is untrusted text of that kind.
        """
        if tool is None:
            return functools.partial(self.guard, name=name, ask=ask, timeout=timeout, source=source)
        name = name or tool.__name__
        signature = inspect.signature(tool)
        takes_note = "_note" in signature.parameters
        # Frameworks make a tool's schema from its signature, and the model must not be offered the note.
        offered = signature.replace(parameters=[p for p in signature.parameters.values() if p.name != "_note"])

        def admit(args: tuple, kwargs: dict, stop: Optional[threading.Event] = None):
            call_id = kwargs.pop("_call_id", None)
            bound = offered.bind(*args, **kwargs)
            bound.apply_defaults()
            # A method's own object is not an argument that a model chose.
            own = {key: bound.arguments[key] for key in list(bound.arguments)[:1] if key in ("self", "cls")}
            given = {key: value for key, value in bound.arguments.items() if key not in own}
            asked = ask(given) if callable(ask) else ask
            request, approved = self._admit(name, given, asked, call_id, timeout, stop)
            if approved.keys() != given.keys():
                self.report(request["id"], False, "The edit does not fit the tool's parameters.")
                raise NotAllowed("unusable_edit", request)
            notes = [None] + [vote["reason"] for vote in request["votes"] if vote.get("reason")]
            bound = signature.bind_partial()
            bound.arguments = {**own, **approved, **({"_note": notes[-1]} if takes_note else {})}
            return request["id"], bound

        @functools.wraps(tool)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            request_id, bound = admit(args, kwargs)
            try:
                result = tool(*bound.args, **bound.kwargs)
            except Exception as error:
                self.report(request_id, False, str(error))
                raise
            self.report(request_id, True)
            return self._screen(name, source, result, timeout)

        @functools.wraps(tool)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            stop = threading.Event()
            try:
                request_id, bound = await asyncio.to_thread(admit, args, kwargs, stop)
            finally:
                stop.set()
            try:
                result = await tool(*bound.args, **bound.kwargs)
            except Exception as error:
                await asyncio.to_thread(self.report, request_id, False, str(error))
                raise
            await asyncio.to_thread(self.report, request_id, True)
            return await asyncio.to_thread(self._screen, name, source, result, timeout)

        guarded.__signature__ = guarded_async.__signature__ = offered
        return guarded_async if inspect.iscoroutinefunction(tool) else guarded

    def ask(self, text: str, options: Optional[list] = None, *, timeout: Optional[float] = None) -> str:
        """Asks a person, and returns their answer. Raises NotAllowed if none comes."""
        question = {"kind": "question", "text": text, "options": list(options or []), **self._step()}
        request = self._decided(question, timeout)
        if not request["answer"]:
            raise NotAllowed("expired", request)
        return request["answer"]

    def start_run(self, request: str, *, timeout: Optional[float] = None, **fields: Any) -> Run:
        """Proposes a run, waits if it is held, and starts it. A refused run raises NotAllowed."""
        proposal = {"kind": "run", "request": request, **self._step(), **fields}
        decided = self._decided(proposal, timeout)
        proposal = decided["proposal"] if decided["edited"] else proposal
        started = self._call("POST", f"/v1/runs/{decided['id']}/start", {"proposal": proposal}, key=str(uuid.uuid4()))
        steps = copy.copy(self)
        steps.run_id, steps.session_id = started["run_id"], proposal.get("session_id")
        steps.goal = self.goal or started["prompt"][:2000]
        return Run(steps, started)

    def answer(self, prompt: str, raw_output: str, *, timeout: Optional[float] = None, **fields: Any) -> dict:
        """Submits an answer, and waits if it is held. Show the person `final_output`, and nothing else."""
        body = {**self._claims(), **fields, "prompt": prompt, "raw_output": raw_output}
        result = self._call("POST", "/v1/chat", body, key=str(uuid.uuid4()))
        if result["status"] != "held":
            return result
        request = self.get(result["request_id"])
        if self.on_hold and request["status"] == "held":
            self.on_hold(request)
        self.wait(request, timeout)
        return self._call("GET", f"/v1/chat/{result['request_id']}")

    def submit(self, proposal: dict, idempotency_key: Optional[str] = None) -> dict:
        request = self._call("POST", "/v1/requests", proposal, key=idempotency_key or str(uuid.uuid4()))
        if self.on_hold and request["status"] == "held":
            self.on_hold(request)
        return request

    def get(self, request_id: str) -> dict:
        return self._call("GET", _path(request_id))

    def wait(self, request: dict, timeout: Optional[float] = None, stop: Optional[threading.Event] = None) -> dict:
        """The request once it is no longer held, or still held after `timeout` seconds. Outlasts a restart."""
        deadline = time.time() + (float("inf") if timeout is None else timeout)
        while request["status"] == "held" and time.time() < deadline and not (stop and stop.is_set()):
            started = time.time()
            seconds = max(1, round(min(_LONG_POLL_SECONDS, deadline - started)))
            expiry = datetime.fromisoformat(request["expires_at"].replace("Z", "+00:00")).timestamp()
            until = min(deadline, max(expiry, started) + self.retry_seconds)
            request = self._call("GET", f"{_path(request['id'])}?wait={seconds}", until=until, patience=seconds + 15)
            # A gateway that is shutting down ends every wait at once.
            if request["status"] == "held" and time.time() - started < 0.25:
                time.sleep(0.25)
        return request

    def redeem(self, request_id: str, proposal: dict) -> dict:
        """Spends an approval. A lost reply is asked for again, but a second redemption raises a 409."""
        return self._call("POST", _path(request_id, "/redeem"), {"proposal": proposal}, key=str(uuid.uuid4()))

    def report(self, request_id: str, ok: bool, summary: Optional[str] = None) -> None:
        """Only warns on failure: the tool has run, and raising would invite a second attempt."""
        outcome = {"ok": ok, "summary": summary[:2000].encode(errors="replace").decode()} if summary else {"ok": ok}
        try:
            self._call("POST", _path(request_id, "/outcome"), outcome)
        except DoorwardError as error:
            warnings.warn(f"Doorward did not record the outcome of request {request_id}: {error}", stacklevel=2)

    def _admit(self, tool, arguments, ask, call_id, timeout, stop):
        try:
            # The tool gets this copy, which is what was judged.
            arguments = json.loads(json.dumps(arguments, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise TypeError(f"The arguments of the guarded tool {tool} must be JSON values: {error}") from None
        if self.run_id:
            about = {"stage": "before_tool", "before_submit": True, "data": arguments}
            arguments = self._release("/v1/redact", about, timeout)["data"]
        proposal = {"kind": "tool_call", "tool": tool, "input": arguments, "cwd": os.getcwd(), "ask": bool(ask)}
        proposal.update(self._step(), context={"client": "python", "home": os.path.expanduser("~")})
        key = call_id and hashlib.sha256(json.dumps([call_id, proposal], sort_keys=True).encode()).hexdigest()
        request = self._decided(proposal, timeout, key, stop)
        if request["status"] == "allowed":
            return request, arguments
        if request["edited"]:
            edit = request["proposal"] or {}
            if (edit.get("tool"), edit.get("cwd")) != (tool, proposal["cwd"]):
                self._withdraw(request)
                raise NotAllowed("unusable_edit", request)
            proposal = edit
        try:
            return self.redeem(request["id"], proposal), proposal["input"]
        except DoorwardError as error:
            if error.status == 409:
                _refuse_unless_open(self.get(request["id"]))
            raise

    def _decided(self, proposal, timeout, key=None, stop=None):
        """The proposal's request once it is allowed or approved."""
        request = self.submit(proposal, key)
        try:
            request = self.wait(request, timeout, stop)
        except KeyboardInterrupt:
            self._withdraw(request)
            raise
        if stop and stop.is_set():
            self._withdraw(request)
            raise NotAllowed("withdrawn", request)
        _refuse_unless_open(request)
        return request

    def _screen(self, tool, source, output, timeout):
        """A tool's output as the model may see it: redacted in a run, and fenced if it is untrusted."""
        if output is None or not (source or self.run_id):
            return output
        is_text = isinstance(output, str)
        body = {"texts": [output]} if is_text else {"data": output}
        about = {"source": {"type": source, "ref": tool}} if source else {"stage": "before_prompt"}
        released = self._release("/v1/reads" if source else "/v1/redact", {**about, **body}, timeout)
        return released["texts"][0] if is_text else released["data"]

    def _release(self, path, body, timeout):
        scope = {"session_id": self.session_id, "run_id": self.run_id, "client": "python"}
        verdict = self._post_until_decided(path, {**body, **_given(scope)}, timeout, lambda reply: reply)
        if verdict["status"] != "released":
            raise DoorwardError(200, "withheld", f"Doorward withholds this content. {verdict.get('reason', '')}")
        return verdict

    def _post_until_decided(self, path, body, timeout, verdict_of):
        """Repeats a call whose content is held, once a person has decided."""
        reply = self._call("POST", path, body)
        if verdict_of(reply)["status"] != "held":
            return reply
        request = self.get(verdict_of(reply)["request_id"])
        if self.on_hold:
            self.on_hold(request)
        return reply if self.wait(request, timeout)["status"] == "held" else self._call("POST", path, body)

    def _withdraw(self, request: dict) -> None:
        try:
            self._call("POST", _path(request["id"], "/withdraw"), {}, until=0, patience=3)
        except DoorwardError:
            pass  # It expires by itself.

    def _claims(self) -> dict:
        return _given({"session_id": self.session_id, "goal": self.goal})

    def _step(self) -> dict:
        return _given({**self._claims(), "parent_id": self.run_id})

    def _call(self, method, path, body=None, *, key=None, until=None, patience=30):
        until = time.time() + self.retry_seconds if until is None else until
        delay = 0.1
        while True:
            try:
                return self._once(method, path, body, key, patience)
            except DoorwardError as error:
                left = until - time.time()
                if not (error.away or error.status == 429) or left <= 0:
                    raise
                time.sleep(min(error.retry_after or random.uniform(delay / 2, delay), left))
                delay = min(delay * 2, 3)

    def _once(self, method, path, body, key, patience):
        headers = {"Content-Type": "application/json", "User-Agent": "doorward-python"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        if key:
            headers["Idempotency-Key"] = key
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        call = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            try:
                with self._opener.open(call, timeout=patience) as reply:
                    status, parsed = reply.status, _json_object(reply.read())
            except urllib.error.HTTPError as refusal:
                with refusal:
                    problem, after = _json_object(refusal.read()), refusal.headers.get("Retry-After", "")
                detail = str(problem.get("detail") or f"{self.url} replied {refusal.code}.")
                code = problem.get("code", "bad_reply")
                raise DoorwardError(refusal.code, code, detail, int(after) if after.isdecimal() else None) from None
        except (OSError, http.client.HTTPException) as error:
            detail = f"Doorward at {self.url} cannot be reached ({getattr(error, 'reason', error)}). Is it running?"
            raise DoorwardError(0, "gateway_away", detail) from None
        if not parsed.keys() & {"status", "run_id", "receipt"}:
            raise DoorwardError(status, "bad_reply", f"{self.url} did not reply as Doorward does.")
        return parsed


class Run:
    """A run that the gateway has let start. Give `prompt` to the model; calls through `doorward` are its steps."""

    def __init__(self, doorward: Doorward, started: dict):
        self.doorward, self.id, self.prompt = doorward, started["run_id"], started["prompt"]

    def finish(self, ok: bool, result: Optional[str] = None, *, timeout: Optional[float] = None) -> dict:
        """Ends the run. Returns its `receipt`, and the redacted `result` or why that is `withheld`."""
        path, body = f"/v1/runs/{self.id}", {"ok": ok, **_given({"result": result})}
        reply = self.doorward._post_until_decided(f"{path}/finish", body, timeout, lambda reply: reply["result"])
        verdict, receipt = reply["result"], reply.get("receipt") or self.doorward._call("GET", path)["receipt"]
        if verdict["status"] == "released":
            return {"result": next(iter(verdict["texts"]), None), "receipt": receipt}
        return {"withheld": verdict.get("reason", verdict["status"]), "receipt": receipt}


class AgentAdapterKit:
    """Puts any agent behind the answer gateway. A request is a prompt, or a dict of `/v1/chat`'s fields."""

    def __init__(self, gateway: Optional[Doorward] = None, **identity: str):
        self.gateway = gateway or Doorward()
        self._identity = {"agent_id": "external-agent", "agent_type": "external", "orientation": "agent-adapter-kit"}
        self._identity.update(identity)

    def route_raw_output(self, request: Union[str, dict], output: Union[str, dict], *, wait: bool = False) -> dict:
        """Routes an answer that is already written. Without `wait`, a held one returns at once, with a notice."""
        texts = [output] if not isinstance(output, dict) else [output.get(field) for field in _TEXT_FIELDS]
        text = next((each for each in texts if isinstance(each, str)), None)
        if text is None:
            raise TypeError(f"An agent's output must be text, or a dict with one of: {', '.join(_TEXT_FIELDS)}.")
        return self.gateway.answer(**self._complete(request), raw_output=text, timeout=None if wait else 0)

    def run(self, request: Union[str, dict], producer: Callable[[dict], Any], *, wait: bool = False) -> dict:
        """Calls the agent, then routes what it returns."""
        request = self._complete(request)
        return self.route_raw_output(request, producer(request), wait=wait)

    def _complete(self, request: Union[str, dict]) -> dict:
        return {**self._identity, **({"prompt": request} if isinstance(request, str) else request)}


class CodexSelfUseAdapter:
    """For a coding agent that drafts first and lets the gateway decide what is delivered."""

    def __init__(self, kit: AgentAdapterKit, draft: Callable[[dict], Any]):
        self.kit, self.draft = kit, draft

    def answer(self, prompt: str, *, wait: bool = False, **scene: Any) -> dict:
        request = {"agent_id": "codex-self-use", "agent_type": "codex", "orientation": "codex-self-use-adapter"}
        request.update(scene, prompt=prompt, metadata={"adapter_name": "codex-self-use", **scene.get("metadata", {})})
        return self.kit.run(request, self.draft, wait=wait)

    @staticmethod
    def compare(response: dict) -> dict:
        """The draft beside what was delivered."""
        fields = ("raw_agent_output", "final_output", "changed", "gateway_mode", "gateway_reason")
        return {field: response[field] for field in fields}


def _given(fields: dict) -> dict:
    return {key: value for key, value in fields.items() if value}


def _path(request_id: str, verb: str = "") -> str:
    return f"/v1/requests/{urllib.parse.quote(request_id, safe='')}{verb}"


def _json_object(data: bytes) -> dict:
    try:
        value = json.loads(data)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _refuse_unless_open(request: dict) -> None:
    if request["status"] == "redeemed" or request.get("outcome"):
        raise NotAllowed("already_ran", request)
    if request["status"] not in ("allowed", "approved"):
        raise NotAllowed(request["status"], request)
