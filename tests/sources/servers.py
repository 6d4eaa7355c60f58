"""A fake camera app that serves MJPEG over HTTP and H.264 over RTSP, with or without TLS, on the loopback address."""

import base64
import contextlib
import itertools
import re
import socketserver
import ssl
import struct
import threading
import time
from fractions import Fraction
from pathlib import Path

import av
import cv2

FRAME_SECONDS = 0.02
CERTIFICATES = Path(__file__).parent / "certificates"


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


class CameraServer(socketserver.ThreadingTCPServer):
    """Serves `image` at /video. Clear `sending` to stall it; `stop` and `start` again to break the connection."""

    allow_reuse_address = True

    def __init__(self, scheme, image, login=None):
        self.scheme, self.image, self.login = scheme, image, login
        self.sending, self.stopped = threading.Event(), threading.Event()
        self.certificate, self.requests = "phone.pem", []
        self.port = 0
        self.start()

    def start(self):
        super().__init__(("127.0.0.1", self.port), {"http": Mjpeg, "rtsp": Rtsp}[self.scheme.removesuffix("s")])
        self.port = self.server_address[1]
        self.stopped.clear()
        self.sending.set()
        self.thread = threading.Thread(target=self.serve_forever, args=(0.01,))
        self.thread.start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.shutdown()
            self.server_close()
            self.thread.join()

    def finish_request(self, request, client_address):
        if not self.scheme.endswith("s"):
            return super().finish_request(request, client_address)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(CERTIFICATES / self.certificate)
        request.settimeout(Handler.timeout)
        with contextlib.suppress(OSError), context.wrap_socket(request, server_side=True) as secure:
            return super().finish_request(secure, client_address)

    def url(self, login=None, path="/video"):
        return f"{self.scheme}://{login + '@' if login else ''}127.0.0.1:{self.port}{path}"


class Handler(socketserver.StreamRequestHandler):
    timeout = 10

    def handle(self):
        with contextlib.suppress(OSError):
            while (request := self.read_request()) and self.answer(*request):
                pass

    def read_request(self):
        if not self.rfile.peek(1)[:1].isalpha():  # a TLS handshake, or the end
            self.send("HTTP/1.0 400 Bad Request")
            return None
        lines = []
        while line := self.rfile.readline().decode().strip():
            lines.append(line)
        if not lines:
            return None
        method, target, _ = lines[0].split()
        self.server.requests.append(target)
        return method, target, {name.lower(): value for name, value in (line.split(": ", 1) for line in lines[1:])}

    def admits(self, headers):
        login = self.server.login
        return not login or headers.get("authorization") == "Basic " + base64.b64encode(login.encode()).decode()

    def send(self, *lines, body=b""):
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + body)

    def ticks(self):
        while not self.server.stopped.wait(FRAME_SECONDS):
            if self.server.sending.is_set():
                yield


class Mjpeg(Handler):
    def answer(self, method, target, headers):
        if method != "GET":
            self.send("HTTP/1.0 400 Bad Request")
        elif not self.admits(headers):
            self.send("HTTP/1.0 401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"')
        elif target == "/":
            page = b"<html><body>Camera app</body></html>"
            self.send("HTTP/1.0 200 OK", "Content-Type: text/html", f"Content-Length: {len(page)}", body=page)
        elif target.startswith("/status/"):
            self.send(f"HTTP/1.0 {target[-3:]} Status")
        elif not target.startswith("/video"):
            self.send("HTTP/1.0 404 Not Found")
        else:
            self.send("HTTP/1.0 200 OK", "Content-Type: multipart/x-mixed-replace; boundary=frame")
            for _ in self.ticks():
                jpeg = cv2.imencode(".jpg", self.server.image)[1].tobytes()
                self.send("--frame", "Content-Type: image/jpeg", f"Content-Length: {len(jpeg)}", body=jpeg + b"\r\n")


class Rtsp(Handler):
    """RFC 2326, with RTP interleaved on the connection and H.264 packed by RFC 6184."""

    DESCRIPTION = (
        b"v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=camera\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
        b"a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:track\r\n"
    )

    def answer(self, method, target, headers):
        def reply(status, *lines, body=b""):
            self.send(f"RTSP/1.0 {status}", f"CSeq: {headers['cseq']}", *lines, body=body)

        if not self.admits(headers):
            reply("401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"')
        elif "/status/" in target:
            reply(f"{target[-3:]} Status")
        elif "/video" not in target:
            reply("404 Not Found")
        elif method == "DESCRIBE":
            length = f"Content-Length: {len(self.DESCRIPTION)}"
            reply("200 OK", "Content-Type: application/sdp", length, body=self.DESCRIPTION)
        elif method == "SETUP":
            reply("200 OK", "Session: 1", "Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        else:
            reply("200 OK", "Session: 1")
        if method == "PLAY":
            self.play()
        return method not in ("PLAY", "TEARDOWN")

    def play(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = self.server.image.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.gop_size = "yuv420p", Fraction(1, 50), 10
        encoder.options = {"preset": "ultrafast", "tune": "zerolatency"}
        numbers = itertools.count()
        for index, _ in enumerate(self.ticks()):
            frame = av.VideoFrame.from_ndarray(self.server.image, "bgr24")
            frame.pts = index
            for packet in encoder.encode(frame):
                payloads = [part for unit in re.split(b"\0?\0\0\1", bytes(packet))[1:] for part in fragments(unit)]
                for count, payload in enumerate(payloads, 1):
                    kind = 96 | 128 * (count == len(payloads))
                    rtp = struct.pack(">BBHII", 0x80, kind, next(numbers) % 65536, index * 1800, 1) + payload
                    self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)


def fragments(unit, size=1200):
    if len(unit) <= size:
        return [unit]
    return [
        bytes([unit[0] & 0xE0 | 28, unit[0] & 0x1F | 128 * (at == 1) | 64 * (at + size >= len(unit))])
        + unit[at : at + size]
        for at in range(1, len(unit), size)
    ]
