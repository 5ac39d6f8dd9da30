#!/usr/bin/env python3
"""An outside controller for `twinbench-cli serve`. It steps one joint, and prints the replies as CSV.

It needs only the standard library. docs/reference/protocol.md describes the datagrams.
"""

import argparse
import hashlib
import hmac
import json
import math
import secrets
import socket
import sys
import time
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Link:
    """JSON datagrams to one listener. With a key, each is signed and none can be replayed."""

    def __init__(self, host: str, port: int, key: bytes) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.connect((host, port))
        self.key = key
        self.token = secrets.token_hex(16).encode()
        self.greeted = not key
        self.sent = 0
        self.received = 0

    def mac(self, kind: bytes, body: bytes) -> bytes:
        return hmac.new(self.key, kind + body, hashlib.sha256).hexdigest().encode()

    def send(self, message: Message) -> None:
        datagram = json.dumps(message).encode()
        if self.key:
            self.sent += 1
            body = b"%s %d %s" % (self.token, self.sent, datagram)
            datagram = self.mac(b"c", body) + b" " + body
        self.socket.send(datagram)

    def open(self, datagram: bytes) -> Message | None:
        """None if it is forged or replayed, or only the listener's greeting."""
        if not self.key:
            return dict(json.loads(datagram))
        mac, _, body = datagram.partition(b" ")
        if not hmac.compare_digest(mac, self.mac(b"l" if self.greeted else b"g", body)):
            return None
        token, counter, text = body.split(b" ", 2)
        if token != self.token or (self.greeted and int(counter) <= self.received):
            return None
        self.received = int(counter)
        message = dict(json.loads(text))
        if self.greeted:
            return message
        self.token, self.sent = message["token"].encode(), message["counter"]
        self.greeted = True
        return None

    def ask(self, command: Message, patience: float) -> Message | None:
        """The reply to this command, or None if it does not come within `patience` s."""
        deadline = time.monotonic() + patience
        try:
            self.send(command)
            while (left := deadline - time.monotonic()) > 0:
                self.socket.settimeout(left)
                reply = self.open(self.socket.recv(65536))
                if reply is not None and reply["sequence"] == command["sequence"]:
                    return reply
        except TimeoutError:
            pass
        except ConnectionRefusedError:
            time.sleep(patience)  # Nothing listens yet.
        return None

    def insist(self, command: Message) -> Message:
        """In lockstep a command may be repeated: the plant answers again, and moves only once."""
        for _ in range(100):
            if (reply := self.ask(command, 0.1)) is not None:
                return reply
        sys.exit("The plant does not answer. Check the port, the joint's name and the key.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--port", type=int, required=True)
    add("--host", default="127.0.0.1")
    add("--key-file", type=Path)
    add("--lockstep", action="store_true", help="wait for each reply, and not for the clock")
    add("--rate", type=float, default=100, help="Hz; the same as the plant's")
    add("--joint", default="hinge")
    add("--steps", type=float, nargs="+", default=[0, 90, 180], metavar="DEG")
    add("--hold", type=float, default=2, help="s at each step")
    add("--pd", type=float, nargs=2, metavar=("KP", "KD"), help="close the loop here, in torque mode")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    key = options.key_file.read_text("utf-8-sig").strip().encode() if options.key_file else b""
    link = Link(options.host, options.port, key)
    periods = round(options.hold * options.rate)
    state: Message = {"position": None}
    began = 0.0
    print("time [s],position,velocity,torque")
    for sequence in range(periods * len(options.steps)):
        reference = math.radians(options.steps[sequence // periods])
        if options.pd and state["position"] is None:
            reference = 0  # With no encoder reading, no torque.
        elif options.pd:
            kp, kd = options.pd
            reference = kp * (reference - state["position"]) - kd * state["velocity"]
        command = {"sequence": sequence, options.joint: {"reference": reference}}
        reply: Message | None
        if options.lockstep or sequence == 0:
            reply = link.insist(command)
            began = time.monotonic()
        else:
            time.sleep(max(0, began + sequence / options.rate - time.monotonic()))
            reply = link.ask(command, 0.8 / options.rate)
        if reply is not None:
            state = reply[options.joint]
            cells = [reply["time"], state["position"], state["velocity"], state["torque"]]
            print(",".join("" if cell is None else str(cell) for cell in cells))


if __name__ == "__main__":
    main()
