export { documentHasFocus, followFocus, moveFocus as giveFocus, takeFocusFrom } from "./firefox/focus";
