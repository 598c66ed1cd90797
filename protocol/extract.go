package protocol

// Limits on the op extract.
const (
	DefaultMaxRows = 10_000
	MaxExtractMS   = 300_000
)

// Extracted is the value of an extract step.
type Extracted struct {
	Rows  int `json:"rows"`
	Pages int `json:"pages"`
	// Complete is false if there are more rows, or may be.
	Complete bool `json:"complete"`
}

// RowsEnd follows the rows of a file, each a line with a JSON list of texts, since a later row may bring a new column.
type RowsEnd struct {
	// Names are the columns' in their order, and Slots say where in a row each one's text is.
	Names []string `json:"names"`
	Slots []int    `json:"slots"`
}

// LinkCSV writes rows for a reply as they would be in a file: LinkCSVParams, LinkCSVResult.
const LinkCSV = "rows.csv"

// LinkCSVParams are rows with their columns.
type LinkCSVParams struct {
	Columns RowsEnd    `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// LinkCSVResult has the lines apart, so that a reply can keep those that fit.
type LinkCSVResult struct {
	Head string   `json:"head"`
	Rows []string `json:"rows"`
}
