// A form's fields hide nothing from Firefox's content scripts.
export {};
