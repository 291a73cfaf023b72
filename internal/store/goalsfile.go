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

// goalsVersion is that of the goals file, which is named "plans". A store of format 1 may lack it.
const goalsVersion = 1

// goalsFile is stored as the label of a single record.
type goalsFile struct {
	Version int `json:"version"`
	// Sweeps is how many sweeps the log held.
	Sweeps   int            `json:"sweeps"`
	Settings []settingGoals `json:"settings"`
}

type settingGoals struct {
	// Dataset is quoted as in Go, which keeps the bytes of a name that is not UTF-8.
	Dataset string      `json:"dataset"`
	Setting mlp.Setting `json:"setting"`
	Runs    []*runGoal  `json:"runs"`
}

func (s *Store) writeGoals() error {
	file, last := goalsFile{Version: goalsVersion, Sweeps: len(s.index.sweeps)}, runID{}
	for _, id := range s.goalIDs() {
		if len(file.Settings) == 0 || id.dataset != last.dataset || id.setting != last.setting {
			file.Settings = append(file.Settings, settingGoals{Dataset: strconv.Quote(id.dataset), Setting: s.goals[id].setting})
		}
		runs := &file.Settings[len(file.Settings)-1].Runs
		*runs, last = append(*runs, s.goals[id]), id
	}
	text, err := json.Marshal(file)
	if err == nil {
		text, err = encodeFrame([partCount][]byte{labelPart: text})
	}
	if err == nil {
		err = s.replaceFile(goalsName, text)
	}
	if err != nil {
		return s.cannotSave(err)
	}
	s.expectedSweeps, s.goalsLost = file.Sweeps, false
	return nil
}

// readGoals returns nil if the file is missing or damaged.
func (s *Store) readGoals() (*goalsFile, error) {
	encoded, err := os.ReadFile(s.path(goalsName))
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file goalsFile
	f, err := readFrame(bytes.NewReader(encoded), 0)
	if err != nil || f.end() > int64(len(encoded)) {
		return nil, nil
	}
	text, err := f.read(bytes.NewReader(encoded), labelPart)
	err = errors.Join(err, json.Unmarshal(text, &file))
	if file.Version > goalsVersion {
		return nil, refuse(s.dir, "use a newer gradsweep, or another folder",
			"holds a plans file in format version %d, and this gradsweep knows only version %d", file.Version, goalsVersion)
	}
	if err != nil {
		return nil, nil
	}
	return &file, nil
}

// adoptGoals takes in the goals that were read before the log was.
func (s *Store) adoptGoals(file *goalsFile) {
	s.goals = map[runID]*runGoal{}
	sweeps := s.index.sweeps
	lastHasGoals := len(sweeps) > 0 && sweeps[len(sweeps)-1].HasGoals
	switch {
	case file == nil && lastHasGoals:
		s.goalsLost = true
		s.damage = append(s.damage, fmt.Sprintf("%s is missing or damaged, so a lost run might not show", s.path(goalsName)))
	case file == nil, s.index.protocol == nil: // the goals of a log that is gone
	case len(sweeps) > file.Sweeps && !lastHasGoals: // a gradsweep that keeps no goals has swept here since, so the goals are out of date
	default:
		s.expectedSweeps = file.Sweeps
		for _, entry := range file.Settings {
			dataset, _ := strconv.Unquote(entry.Dataset) // it passed the checksum
			id := idOf(dataset, entry.Setting, 0)
			for _, goal := range entry.Runs {
				if goal != nil {
					id.trial, goal.setting = goal.Trial, entry.Setting
					s.goals[id] = goal
				}
			}
		}
	}
}
