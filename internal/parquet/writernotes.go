package parquet

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"time"
	_ "time/tzdata" // for systems that have no list of zones

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// writerNotes is what pandas and Arrow store beside Parquet's own schema.
type writerNotes struct {
	index       []any                     // the names of the columns that hold pandas' index, and descriptions of those that it did not store
	categorical map[string]bool           // by column; Parquet itself stores categories that are numbers as plain numbers
	zones       map[string]*time.Location // by column; Parquet itself knows only UTC
}

var unnamedIndex = regexp.MustCompile(`^__index_level_\d+__$`)

// readWriterNotes panics on a damaged note, as the flatbuffers library does.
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
	if text, ok := file.Lookup("ARROW:schema"); ok {
		message, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			panic("Arrow's description: " + err.Error())
		}
		notes.zones = arrowZones(message)
	}
	return notes
}

// The places of fields in Arrow's Message.fbs and Schema.fbs, and the tag of a time stamp in the union Type.
const (
	messageHeader = 8
	schemaFields  = 6
	fieldName     = 4
	fieldTypeTag  = 8
	fieldType     = 10
	timestampZone = 6
	timestampTag  = 10
)

func arrowZones(message []byte) map[string]*time.Location {
	if flatbuffers.GetInt32(message) == -1 { // since Arrow 0.15 this mark comes before the length
		message = message[4:]
	}
	message = message[4:]
	child := func(t flatbuffers.Table, slot flatbuffers.VOffsetT) (inner flatbuffers.Table) {
		t.Union(&inner, flatbuffers.UOffsetT(t.Offset(slot)))
		return inner
	}
	text := func(t flatbuffers.Table, slot flatbuffers.VOffsetT) string {
		if at := t.Offset(slot); at != 0 {
			return t.String(t.Pos + flatbuffers.UOffsetT(at))
		}
		return ""
	}
	schema := child(flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}, messageHeader)
	zones, fields := map[string]*time.Location{}, flatbuffers.UOffsetT(schema.Offset(schemaFields))
	for i := 0; fields != 0 && i < schema.VectorLen(fields); i++ {
		field := flatbuffers.Table{Bytes: message, Pos: schema.Indirect(schema.Vector(fields) + flatbuffers.UOffsetT(4*i))}
		if field.GetByteSlot(fieldTypeTag, 0) == timestampTag {
			zones[text(field, fieldName)] = zoneNamed(text(child(field, fieldType), timestampZone))
		}
	}
	return zones
}

// zoneNamed takes a name such as Europe/Paris or +05:30. It returns nil for one that is unknown.
func zoneNamed(name string) *time.Location {
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset)
	}
	if zone, err := time.LoadLocation(name); err == nil && zone != time.Local {
		return zone
	}
	return nil
}
