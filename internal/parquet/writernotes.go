package parquet

import (
	"encoding/json"
	"regexp"

	"github.com/parquet-go/parquet-go"
)

// writerNotes is what pandas stores beside Parquet's own schema.
type writerNotes struct {
	index       []any           // the names of the columns that hold pandas' index, and descriptions of those that it did not store
	categorical map[string]bool // by column; Parquet itself stores categories that are numbers as plain numbers
}

var unnamedIndex = regexp.MustCompile(`^__index_level_\d+__$`)

// readWriterNotes panics on a damaged note.
func readWriterNotes(file *parquet.File) writerNotes {
	var pandas struct {
		Index   []any `json:"index_columns"`
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"pandas_type"`
		} `json:"columns"`
	}
	if text, ok := file.Lookup("pandas"); ok {
		if err := json.Unmarshal([]byte(text), &pandas); err != nil {
			panic("pandas' description: " + err.Error())
		}
	}
	notes := writerNotes{index: pandas.Index, categorical: map[string]bool{}}
	for _, c := range pandas.Columns {
		notes.categorical[c.Name] = c.Type == "categorical"
	}
	return notes
}
