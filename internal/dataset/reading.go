package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/table"
)

// rulesVersion rises whenever some files come to be encoded differently.
const rulesVersion = 3

// Reading holds all but the source that is needed to read a set again. The store keeps it as JSON.
type Reading struct {
	Options api.ReadOptions `json:"options,omitzero"`
	Test    string          `json:"test,omitempty"`
	Rules   int             `json:"rules,omitempty"` // rulesVersion at the time; 0 stands for version 1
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
func Reload(ctx context.Context, name, encoded string) (*Set, error) {
	r, err := DecodeReading(encoded)
	if err != nil {
		return nil, badinput.New("the stored options for reading %s are damaged (%v): name the data after the folder", name, err)
	}
	set, err := load(ctx, name, table.Options{ReadOptions: r.Options, EarlierRules: r.Rules < rulesVersion})
	if err != nil || r.Test == "" {
		return set, err
	}
	test, err := source.Open(r.Test, nil)
	if err != nil {
		return nil, err
	}
	defer test.Close()
	return set.WithTest(ctx, test, r.Options)
}

// ExplainOlderRules adds to an error about data that differs from a stored set, if
// that set was read by an older rulesVersion.
func ExplainOlderRules(err error, name, encoded string) error {
	if r, damage := DecodeReading(encoded); name == "" || damage != nil || r.Rules >= rulesVersion {
		return err
	}
	return fmt.Errorf("%w\nif neither the file nor the flags have changed, the cause is that an earlier gradsweep stored these results, "+
		"and this one reads the file differently (`gradsweep data` shows how): `gradsweep report` and `verify` still open them, but new runs need another folder", err)
}
