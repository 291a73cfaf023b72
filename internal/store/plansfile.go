package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// plansVersion is that of the plans file. The first release wrote none.
const plansVersion = 1

// plansFile is stored as the label of a single record.
type plansFile struct {
	Version int `json:"version"`
	// Sweeps is how many sweeps the log held.
	Sweeps   int            `json:"sweeps"`
	Settings []settingPlans `json:"settings"`
}

type settingPlans struct {
	// Dataset is quoted as in Go, which keeps the bytes of a name that is not UTF-8.
	Dataset string      `json:"dataset"`
	Setting mlp.Setting `json:"setting"`
	Runs    []*runPlan  `json:"runs"`
}

func (s *Store) writePlans() error {
	file, last := plansFile{Version: plansVersion, Sweeps: len(s.index.sweeps)}, runID{}
	for _, id := range s.plannedIDs() {
		if len(file.Settings) == 0 || id.dataset != last.dataset || id.setting != last.setting {
			file.Settings = append(file.Settings, settingPlans{Dataset: strconv.Quote(id.dataset), Setting: s.plans[id].setting})
		}
		runs := &file.Settings[len(file.Settings)-1].Runs
		*runs, last = append(*runs, s.plans[id]), id
	}
	err := s.replaceFile(plansName, func(to *os.File) error {
		text, err := json.Marshal(file)
		if err != nil {
			return err
		}
		encoded, err := encodeFrame([partCount][]byte{labelPart: text})
		if err == nil {
			_, err = to.Write(encoded)
		}
		return err
	})
	if err != nil {
		return s.cannotSave(err)
	}
	s.plannedSweeps, s.plansLost = file.Sweeps, false
	return nil
}

// readPlans returns nil if the file is missing or damaged.
func (s *Store) readPlans() (*plansFile, error) {
	encoded, err := os.ReadFile(s.path(plansName))
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file plansFile
	f, err := readFrame(bytes.NewReader(encoded), 0)
	if err != nil || f.end() > int64(len(encoded)) {
		return nil, nil
	}
	text, err := f.read(bytes.NewReader(encoded), labelPart)
	err = errors.Join(err, json.Unmarshal(text, &file))
	if file.Version > plansVersion {
		return nil, refuse(s.dir, "use a newer gradsweep, or another folder",
			"holds plans in format version %d, and this gradsweep knows only version %d", file.Version, plansVersion)
	}
	if err != nil {
		return nil, nil
	}
	return &file, nil
}

// adoptPlans takes in the plans that were read before the log was.
func (s *Store) adoptPlans(file *plansFile) {
	s.plans = map[runID]*runPlan{}
	sweeps := s.index.sweeps
	lastPlanned := len(sweeps) > 0 && sweeps[len(sweeps)-1].Planned
	switch {
	case file == nil && lastPlanned:
		s.plansLost = true
		s.damage = append(s.damage, fmt.Sprintf("%s is missing or damaged, so a lost run might not show", s.path(plansName)))
	case file == nil, s.index.protocol == nil: // the plans of a log that is gone
	case len(sweeps) > file.Sweeps && !lastPlanned: // the first release has run a sweep here since, so the plans are out of date
	default:
		s.plannedSweeps = file.Sweeps
		for _, entry := range file.Settings {
			dataset, _ := strconv.Unquote(entry.Dataset) // it passed the checksum
			id := idOf(dataset, entry.Setting, 0)
			for _, plan := range entry.Runs {
				if plan != nil {
					id.trial, plan.setting = plan.Trial, entry.Setting
					s.plans[id] = plan
				}
			}
		}
	}
}
