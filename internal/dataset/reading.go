package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// rulesVersion rises with each release that encodes some files differently.
const rulesVersion = 2

// Reading holds all but the source that is needed to read a set again. The store keeps it as JSON.
type Reading struct {
	Options Options `json:"options,omitzero"`
	Test    string  `json:"test,omitempty"`
	Rules   int     `json:"rules,omitempty"` // rulesVersion at the time; the first release wrote none
}

// Encode gives the text that the store keeps.
func (r Reading) Encode() string {
	r.Rules = rulesVersion
	text, _ := json.Marshal(r) // strings and numbers cannot fail
	return string(text)
}

// DecodeReading is the inverse of Encode.
func DecodeReading(encoded string) (r Reading, err error) {
	err = json.Unmarshal([]byte(cmp.Or(encoded, "{}")), &r)
	return r, err
}

// Reload reads a stored set's source again, as it was read then.
func Reload(ctx context.Context, source, encoded string) (*Set, error) {
	r, err := DecodeReading(encoded)
	if err != nil {
		return nil, badinput.New("the stored options for reading %s are damaged (%v): name the data after the folder", source, err)
	}
	set, err := LoadContext(ctx, source, r.Options)
	if err != nil || r.Test == "" {
		return set, err
	}
	return set.WithTestContext(ctx, r.Test, r.Options)
}

// ExplainOlderRules adds to an error about data that differs from a stored set, if
// an earlier release stored that set: the same file may then be read differently.
func ExplainOlderRules(err error, source, encoded string) error {
	if r, damage := DecodeReading(encoded); source == "" || damage != nil || r.Rules >= rulesVersion {
		return err
	}
	return fmt.Errorf("%w\nif neither the file nor the flags have changed, the cause is that an earlier gradsweep stored these results, "+
		"and this one reads the file differently (`gradsweep data` shows how): `gradsweep report` still opens them, but new runs need another folder", err)
}
