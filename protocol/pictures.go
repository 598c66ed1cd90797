package protocol

import (
	"encoding/base64"
	"fmt"
)

// MaxReplyPictures is how many pictures one batch may put in its reply.
const MaxReplyPictures = 8

// Picture is a JPEG in base64.
type Picture struct {
	Data     string `json:"data"`
	MimeType string `json:"mimeType"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

// Bytes gives the image's file.
func (p Picture) Bytes() []byte {
	image, _ := base64.StdEncoding.DecodeString(p.Data) // The extension encoded it.
	return image
}

func (p *ActParams) check() error {
	count := 0
	for _, op := range p.Ops {
		if op.Is(Pictures) && op.Path.File == "" {
			count++
		}
	}
	if count > MaxReplyPictures {
		return fmt.Errorf("a reply holds at most %d pictures, not %d; give the others a path, or split the batch", MaxReplyPictures, count)
	}
	return nil
}
