package stdio

import "os"

// ForMessages gives standard input and output as they are, since an anonymous pipe cannot be polled here.
func ForMessages() (in, out *os.File) { return os.Stdin, os.Stdout }
