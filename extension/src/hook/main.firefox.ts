import { objectsToLeaving } from "./firefox/departure";
import { installInFirefox } from "./firefox/install";
import { withLiaison } from "./firefox/liaison";

withLiaison((liaison) => {
  liaison.offer(installInFirefox, objectsToLeaving);
  installInFirefox();
});
