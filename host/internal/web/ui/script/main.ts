// The script of the list and of a session's page.
import { serveKeys } from "./keys";
import { keepPlace } from "./place";
import { serveButtons } from "./posting";
import { keepFresh } from "./refresh";

/** A video begins on a blank page, so its last frame stands in for a poster. Play then starts it over. */
function showLastFrame(video: HTMLVideoElement): void {
  if (video.paused && Number.isFinite(video.duration)) video.currentTime = video.duration;
}

document.querySelectorAll("video").forEach(showLastFrame);
document.addEventListener("loadedmetadata", ({ target }) => showLastFrame(target as HTMLVideoElement), true);
keepPlace();
serveButtons();
serveKeys();
void keepFresh();
