"""An MCP server whose one tool asks the person to fill in the form that it is given, and returns their answer."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        match message.get("method"):
            case "initialize":
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "garden", "version": "1"}}
                send(id=message["id"], result={"protocolVersion": "2025-06-18", **about})
            case "tools/list":
                send(id=message["id"], result={"tools": [{"name": "ask", "inputSchema": {"type": "object"}}]})
            case "tools/call":
                call, schema = message["id"], {"type": "object", **message["params"]["arguments"]}
                form = {"message": "Which flower?", "requestedSchema": schema}
                send(id=f"form-{call}", method="elicitation/create", params=form)
            case None:
                send(id=call, result={"content": [{"type": "text", "text": json.dumps(message.get("result"))}]})
            case _ if "id" in message:
                send(id=message["id"], error={"code": -32601, "message": "Method not found"})
