// Follows the calls for which the browser asks the user: permissions, devices, passkeys and payments.
import type { PromptKind } from "../shared/hook-events";
import { apply, quietly, replace } from "./patch";
import type { Reporter } from "./reporter";

type Options = Record<string, unknown> | undefined;

/** The interface, its method, the prompt that a call may bring up, and the permission that would spare it. */
const CALLS: [string, string, PromptKind | ((options: Options) => PromptKind | undefined), string?][] = [
  ["Notification", "requestPermission", "notifications", "notifications"],
  ["PushManager", "subscribe", "notifications", "notifications"],
  ["MediaDevices", "getUserMedia", (options) => (options?.video ? "camera" : "microphone")],
  ["MediaDevices", "getDisplayMedia", "capture"],
  ["Clipboard", "read", "clipboard", "clipboard-read"],
  ["Clipboard", "readText", "clipboard", "clipboard-read"],
  ["Navigator", "requestMIDIAccess", "midi", "midi"],
  ["Navigator", "share", "share"],
  ["window", "getScreenDetails", "screens", "window-management"],
  ["window", "queryLocalFonts", "fonts", "local-fonts"],
  ["IdleDetector", "requestPermission", "idle", "idle-detection"],
  ["Document", "requestStorageAccess", "storage", "storage-access"],
  ["FileSystemHandle", "requestPermission", "editing"],
  ["USB", "requestDevice", "device"],
  ["HID", "requestDevice", "device"],
  ["Bluetooth", "requestDevice", "device"],
  ["Serial", "requestPort", "device"],
  ["PaymentRequest", "show", "payment"],
  ["CredentialsContainer", "get", credentialKind],
  ["CredentialsContainer", "create", credentialKind],
];

/** A conditional request only offers itself among a field's suggestions. */
function credentialKind(options: Options): PromptKind | undefined {
  if (options?.mediation === "conditional" || options?.mediation === "silent") return undefined;
  return options?.publicKey ? "passkey" : options?.identity ? "account" : undefined;
}

function ownerOf(name: string, method: string): object | undefined {
  const owner = Reflect.get(window, name);
  return owner && method in owner ? owner : owner?.prototype;
}

const denial = () => new DOMException("Permission dismissed", "NotAllowedError");
const isDenial = (error: unknown) => (error as Error | undefined)?.name === "NotAllowedError";

async function standingOf(...names: string[]): Promise<PermissionState> {
  const all = await Promise.all(names.map((name) => navigator.permissions.query({ name: name as PermissionName })));
  return all.find(({ state }) => state !== "granted")?.state ?? "granted";
}

function standingFor(kind: PromptKind, options: Options, permission?: string): Promise<PermissionState> | undefined {
  if (kind === "camera" && options?.audio) return standingOf("camera", "microphone");
  if (kind === "camera" || kind === "microphone") return standingOf(kind);
  return permission ? standingOf(permission) : undefined;
}

/** The call's options with one more signal that ends it. They may have getters, or inherit. */
function abortable(options: Options, signal: AbortSignal): Options {
  const value = options?.signal instanceof AbortSignal ? AbortSignal.any([options.signal, signal]) : signal;
  return Object.create(options ?? null, { signal: { value } });
}

export function watchPermissions(reporter: Reporter): void {
  for (const [name, method, kindOf, permission] of CALLS) {
    replace(ownerOf(name, method), method, (native, self, args) => {
      const options = args[0] as Options;
      const kind = typeof kindOf === "function" ? kindOf(options) : kindOf;
      if (!kind) return apply(native, self, args);
      const ending = new AbortController();
      if (name === "CredentialsContainer") args[0] = abortable(options, ending.signal);
      const answer = apply(native, self, args) as Promise<unknown>;
      return new Promise((resolve, reject) => {
        const drop = () => {
          if (method !== "requestPermission") reject(denial());
          else {
            const state = kind === "notifications" ? "default" : "denied";
            resolve(state);
            if (typeof args[0] === "function") quietly(() => (args[0] as (state: string) => void)(state));
          }
          ending.abort();
          if (kind === "payment") (self as PaymentRequest).abort().catch(() => {});
          // The user may yet allow it, and the page would never turn that camera off.
          answer.then((late) => (late as MediaStream).getTracks().map((track) => track.stop())).catch(() => {});
        };
        answer.then(resolve, reject);
        // Without a gesture Firefox asks nobody, and leaves the permission as it was.
        const mayBeUnasked = !navigator.userActivation.isActive;
        const refused = answer.then((state) => state === "denied" || (state === "default" && mayBeUnasked), isDenial);
        void reporter.follow({ kind, standing: standingFor(kind, options, permission), drop }, refused);
      });
    });
  }
  watchLocation(reporter);
}

const LOCATION_DENIED = {
  code: 1,
  message: "User denied Geolocation",
  PERMISSION_DENIED: 1,
  POSITION_UNAVAILABLE: 2,
  TIMEOUT: 3,
} as GeolocationPositionError;

function watchLocation(reporter: Reporter): void {
  for (const method of ["getCurrentPosition", "watchPosition"]) {
    replace(Geolocation.prototype, method, (native, self, args) => {
      const [found, failed, options] = args as Parameters<Geolocation["getCurrentPosition"]>;
      if (typeof found !== "function") return apply(native, self, args);
      const refused = Promise.withResolvers<boolean>();
      let dropped = false;
      const onFound: PositionCallback = (position) => {
        refused.resolve(false);
        if (!dropped) found(position);
      };
      const onFailed: PositionErrorCallback = (error) => {
        refused.resolve(error.code === error.PERMISSION_DENIED);
        if (!dropped) failed?.(error);
      };
      const drop = () => {
        dropped = true;
        failed?.(LOCATION_DENIED);
      };
      const watch = apply(native, self, [onFound, onFailed, options]);
      void reporter.follow({ kind: "location", standing: standingOf("geolocation"), drop }, refused.promise);
      return watch;
    });
  }
}
