// What Enter does, for where the browser does not see to it.

/** What Enter and Space both click. */
export const BUTTON =
  "button, details > summary:first-of-type, input:is([type=button],[type=submit],[type=reset],[type=image],[type=file],[type=color])";
const SUBMITS = /^(submit|image)$/;
/** A form with no button is sent only if it has no second field of these kinds. */
const ASKS_FOR_TEXT = /^(text|search|url|tel|email|password|date|month|week|time|datetime-local|number)$/;

/** Sends the field's form, or returns the button that must be clicked to do so. */
export function submitFrom({ form }: HTMLInputElement): HTMLElement | undefined {
  if (!form) return undefined;
  const all = (form.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("button,input");
  const controls = [...all].filter((control) => control.form === form);
  const button = controls.find(({ type }) => SUBMITS.test(type));
  if (button) return button.matches(":disabled") ? undefined : button;
  if (controls.filter(({ type }) => ASKS_FOR_TEXT.test(type)).length < 2) form.requestSubmit();
  return undefined;
}
