package protocol

// LinkWriteFile sends the next piece of a file that a call in flight saves: LinkWriteParams, LinkWriteResult.
const LinkWriteFile = "file.write"

// Limits on the files that ops save. The last two are for all those of a token's session.
const (
	MaxSavedBytes = 200 << 20
	MaxKeptBytes  = 1 << 30
	MaxKeptFiles  = 1_000
)

// LinkWriteParams carry a piece of a file. Offset 0 begins it anew, and nothing is in its place before the last piece.
type LinkWriteParams struct {
	Call string `json:"call"`
	// Path is as the agent wrote it.
	Path   string `json:"path"`
	Offset int64  `json:"offset"`
	Data   []byte `json:"data"`
	Last   bool   `json:"last,omitempty"`
}

// LinkWriteResult is empty until the last piece is on disk.
type LinkWriteResult struct {
	File *SavedFile `json:"file,omitempty"`
	// Uploads replace the call's Files, which may name the new one.
	Uploads map[string]LinkFile `json:"uploads,omitempty"`
}

// SavedFile is a file that an op wrote. A token is given its URL, and others its Path.
type SavedFile struct {
	Path string `json:"path,omitempty"`
	URL  string `json:"url,omitempty"`
	Size int64  `json:"size"`
}
