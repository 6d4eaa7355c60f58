// The phone's camera: opening a lens, and taking JPEG frames from it.

import { pause, remembered } from "./common.js";

const LONG_SIDE = 1920;
const SHORT_SIDE = 1080;
const QUALITY = 0.85;
const BLACK = 8; // No pixel of a camera that the system has taken away is brighter.
const FRAME_WAIT = 1000;

export class Capture {
  constructor(video) {
    this.video = video;
    this.canvas = document.createElement("canvas");
    this.sample = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
    this.lens = remembered("localStorage", "lens");
  }

  get track() {
    return this.video.srcObject?.getVideoTracks()[0];
  }

  /** Opens the lens that was used last, or else the rear one. */
  async open() {
    this.close();
    const wanted = { width: { ideal: LONG_SIDE }, height: { ideal: SHORT_SIDE }, frameRate: { ideal: 15 } };
    const ask = (lens) => navigator.mediaDevices.getUserMedia({ video: { ...wanted, ...lens } });
    const rear = () => ask({ facingMode: { ideal: "environment" } });
    const unlessRefused = (error) => (error.name === "NotAllowedError" ? Promise.reject(error) : rear());
    const stream = await (this.lens ? ask({ deviceId: { exact: this.lens } }).catch(unlessRefused) : rear());
    this.close();
    this.video.srcObject = stream;
    this.track.contentHint = "detail";
    this.lens = this.track.getSettings().deviceId; // iOS might otherwise return to another one
    this.video.play().catch(() => {}); // A video that does not play gives no frames, and is opened again.
  }

  close() {
    this.track?.stop();
    this.video.srcObject = null;
  }

  async lenses() {
    return (await navigator.mediaDevices.enumerateDevices()).filter((device) => device.kind === "videoinput");
  }

  chooseLens(lens) {
    this.lens = remembered("localStorage", "lens", lens);
    this.close();
  }

  /** The next frame, or null if it is black or none comes. The same frame is never given twice. */
  async frame() {
    const { video, canvas, track } = this;
    if (!track || track.muted || track.readyState === "ended" || !(await this.advanced())) return null;
    const [width, height] = [video.videoWidth, video.videoHeight];
    if (!width || this.isBlack()) return null;
    const scale = Math.min(1, Math.sqrt((LONG_SIDE * SHORT_SIDE) / (width * height)));
    const size = { width: Math.floor(width * scale), height: Math.floor(height * scale) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    canvas.getContext("2d").drawImage(video, 0, 0, size.width, size.height);
    return new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
  }

  async advanced() {
    const { video } = this;
    if (video.requestVideoFrameCallback) {
      const next = new Promise((done) => video.requestVideoFrameCallback(() => done(true)));
      return Promise.race([next, pause(FRAME_WAIT)]);
    }
    const before = video.currentTime;
    await pause(100);
    return video.currentTime !== before;
  }

  isBlack() {
    const context = this.sample.getContext("2d", { willReadFrequently: true });
    context.drawImage(this.video, 0, 0, 16, 16);
    return context.getImageData(0, 0, 16, 16).data.every((value, at) => at % 4 === 3 || value < BLACK);
  }
}
