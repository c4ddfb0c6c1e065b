"""A loopback proxy, SOCKS5 or HTTP by what the client says first. Whatever is asked for, it leads to one local port."""

import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, leads_to):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.leads_to = urlsplit(leads_to).port
        self.asked = []
        self.fault = None
        """"hang up" or "say nothing"."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        client, proxy = self.request, self.server
        first = client.recv(65536)
        if proxy.fault:
            return proxy.fault == "say nothing" and client.recv(1)
        if first.startswith(b"\5"):
            client.sendall(b"\5\0")
            wanted = client.recv(512)
            proxy.asked.append(wanted[5:-2].decode() if wanted[3] == 3 else socket.inet_ntoa(wanted[4:8]))
            client.sendall(b"\5\0\0\1" + bytes(6))
            first = b""
        elif first.startswith(b"CONNECT "):
            proxy.asked.append(first.split()[1].decode().rpartition(":")[0])
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            first = b""
        else:
            url = urlsplit(first.split()[1].decode())
            proxy.asked.append(url.hostname)
            first = first.replace(f"http://{url.netloc}".encode(), b"", 1)
        with socket.create_connection(("127.0.0.1", proxy.leads_to)) as server, contextlib.suppress(OSError):
            server.sendall(first)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if source is client else client).sendall(data)
        return None
