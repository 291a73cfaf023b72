package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Key names all that decides a run's bits, apart from its number of epochs.
func Key(p Protocol, d Dataset, r *Run) string {
	identity := fmt.Sprintf("data %q\narithmetic %d\nprotocol %s\ntrial %d\nsetting %s\n",
		d.Hash, mlp.ArithmeticVersion, Canonical(p), r.Trial, Canonical(r.Setting))
	if r.State.Inexact {
		identity += fmt.Sprintf("device %q\n", r.Device)
	}
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:])
}

// Canonical spells a struct so that neither the order of its fields nor a new one left at zero shows.
func Canonical(value any) string {
	fields := fieldsSet(value)
	var words []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		words = append(words, name+"="+fields[name])
	}
	return strings.Join(words, " ")
}

// fieldsSet gives the JSON of each of a struct's fields that is not zero or empty.
func fieldsSet(value any) map[string]string {
	var all map[string]json.RawMessage
	encoded, err := json.Marshal(value)
	if err != nil || json.Unmarshal(encoded, &all) != nil {
		// JSON has no NaN. Such a value cannot be stored, and so only has to differ from those that can.
		return map[string]string{"value": fmt.Sprintf("%+v", value)}
	}
	set := map[string]string{}
	for name, field := range all {
		switch text := string(field); text {
		case "null", "false", "0", "-0", `""`, "[]", "{}":
		default:
			set[name] = text
		}
	}
	return set
}

// differences names the fields in which a stored struct differs from a wanted one, or is empty.
func differences(stored, wanted any) string {
	was, now := fieldsSet(stored), fieldsSet(wanted)
	either := maps.Clone(was)
	maps.Copy(either, now)
	const unset = "0 or unset"
	var clauses []string
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if name == "together" && was[name] != now[name] { // its flag is its opposite
			clauses = append(clauses, fmt.Sprintf("--split-by-row=%t, not %t", was[name] == "", now[name] == ""))
		} else if was[name] != now[name] {
			clauses = append(clauses, fmt.Sprintf("%s %s, not %s", name, cmp.Or(was[name], unset), cmp.Or(now[name], unset)))
		}
	}
	return strings.Join(clauses, "; ")
}
