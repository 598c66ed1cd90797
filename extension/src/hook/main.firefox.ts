import { objectsToLeaving } from "./firefox/departure";
import { installInFirefox } from "./firefox/install";
import { takeLiaison, withLiaison } from "./firefox/liaison";

if (takeLiaison()) {
  withLiaison((liaison) => liaison.offer(installInFirefox, objectsToLeaving));
  installInFirefox();
}
