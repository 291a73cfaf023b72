package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const specimenRuns = 6

// specimen is a closed store to spoil. Run i lies from bounds[i] to bounds[i+1] in its log.
type specimen struct {
	dir, path string
	log       []byte
	bounds    []int
}

func newSpecimen(t *testing.T) specimen {
	s := create(t, t.TempDir())
	bounds := []int{int(s.end)}
	for trial := range specimenRuns {
		check(t, s.Put(iris.Name, finishedRun(trial)))
		bounds = append(bounds, int(s.end))
	}
	check(t, s.Close())
	log, err := os.ReadFile(s.path(logName))
	check(t, err)
	return specimen{s.dir, s.path(logName), log, bounds}
}

// recover resumes from a log in which the bytes from..to are spoilt. Only the
// runs there may be missing, and redoing them must leave a whole store. It returns the damage named.
func (sp specimen) recover(t *testing.T, log []byte, from, to int) []string {
	t.Helper()
	check(t, os.WriteFile(sp.path, log, 0o666))
	s := create(t, sp.dir)
	for trial := range specimenRuns {
		run, err := load(s, iris.Name, setting(1, 0.1), trial, 20)
		check(t, err)
		if touched := from < sp.bounds[trial+1] && to > sp.bounds[trial]; touched != (run == nil) {
			t.Fatalf("bytes %d to %d: trial %d touched %t, lost %t", from, to, trial, touched, run == nil)
		}
		if run == nil {
			check(t, s.Put(iris.Name, finishedRun(trial)))
		}
	}
	check(t, s.AddSweep(Sweep{}))
	for _, closeFirst := range []bool{false, true} {
		if closeFirst {
			check(t, s.Close())
		}
		reader := open(t, sp.dir)
		for trial := range specimenRuns {
			holds(t, reader, iris.Name, finishedRun(trial))
		}
		if closeFirst {
			equal(t, []string(nil), reader.Damage())
		}
		check(t, reader.Close())
	}
	return s.Damage()
}

func TestTornTailIsDropped(t *testing.T) {
	sp, random := newSpecimen(t), rand.New(rand.NewPCG(6, 2))
	cuts := []int{0, 1, headerSize}
	for _, bound := range sp.bounds[:specimenRuns] {
		cuts = append(cuts, bound-1, bound, bound+1, bound+headerSize)
	}
	for range 60 {
		cuts = append(cuts, random.IntN(len(sp.log)))
	}
	for _, cut := range cuts {
		equal(t, []string(nil), sp.recover(t, sp.log[:cut], cut, len(sp.log)))
	}
	unwritten := append(slices.Clone(sp.log[:sp.bounds[3]]), make([]byte, 2*readBuffer+1)...)
	equal(t, []string(nil), sp.recover(t, unwritten, sp.bounds[3], len(sp.log)))
}

func TestDamageLosesOnlyWhatItTouches(t *testing.T) {
	sp, random := newSpecimen(t), rand.New(rand.NewPCG(6, 3))
	for round := range 120 {
		log := slices.Clone(sp.log)
		from := random.IntN(len(log))
		to := min(from+1+random.IntN(1500), len(log))
		switch round % 3 {
		case 0:
			log[from] ^= 1 << random.IntN(8)
			to = from + 1
		case 1:
			for i := from; i < to; i++ {
				log[i] ^= byte(1 + random.IntN(255))
			}
		case 2: // bytes lost from within one record, and not the last: that would be a torn tail
			trial := random.IntN(specimenRuns - 1)
			from = sp.bounds[trial] + 10 + random.IntN(300)
			to = from + 1 + random.IntN(300)
			log = slices.Delete(log, from, to)
		}
		if damage := sp.recover(t, log, from, to); len(damage) == 0 {
			t.Fatalf("bytes %d to %d: no damage was named", from, to)
		}
	}
}

// readBuffer is the size in which nextFrame reads.
const readBuffer = 4096

func TestRecordsAreFoundAfterLongDamage(t *testing.T) {
	sp := newSpecimen(t)
	for length := readBuffer - len(magic); length <= readBuffer+2; length++ {
		junk := bytes.Repeat([]byte(magic+"?"), length)[:length]
		log := slices.Insert(slices.Clone(sp.log), sp.bounds[2], junk...)
		want := fmt.Sprintf("%s: skipped a record (bytes %d to %d) because its checksum does not match", sp.path, sp.bounds[2], sp.bounds[2]+length-1)
		equal(t, []string{want}, sp.recover(t, log, 0, 0))
	}
}

func TestDamagedRunIsNamed(t *testing.T) {
	sp := newSpecimen(t)
	early := open(t, sp.dir)
	sp.log[sp.bounds[3]-1]++
	check(t, os.WriteFile(sp.path, sp.log, 0o666))
	before := contents(t, sp.dir)
	damage := open(t, sp.dir).Damage()
	if len(damage) != 1 || !strings.Contains(damage[0], fmt.Sprintf(`"iris", %v, trial 2, at epoch 20`, setting(1, 0.1))) {
		t.Errorf("the damage is %q", damage)
	}
	equal(t, before, contents(t, sp.dir))
	_, err := load(early, iris.Name, setting(1, 0.1), 2, 20)
	mentions(t, err, "checksum")
}

func TestGarbledVersionIsMended(t *testing.T) {
	s := create(t, newSpecimen(t).dir)
	check(t, s.Close())
	check(t, os.WriteFile(s.path(versionName), []byte{0, 0}, 0o666))
	reader := open(t, s.dir)
	equal(t, 1, len(reader.Damage()))
	equal(t, specimenRuns, len(irisRuns(t, reader)))
	create(t, s.dir)
	equal(t, []string(nil), open(t, s.dir).Damage())
}

func TestRecordOfAnotherFolderIsSkipped(t *testing.T) {
	sp, otherProtocol, otherData := newSpecimen(t), testProtocol, iris
	otherProtocol.Seed, otherData.Hash = 2, "3c4d"
	for _, stray := range []record{runRecord(otherProtocol, iris, finishedRun(9)), runRecord(testProtocol, otherData, finishedRun(9))} {
		encoded, err := stray.encode()
		check(t, err)
		equal(t, 1, len(sp.recover(t, slices.Concat(sp.log, encoded), 0, 0)))
		equal(t, specimenRuns, len(irisRuns(t, open(t, sp.dir))))
	}
}

// fullDisk is a log that has only so many bytes left, and may say so only when synced.
type fullDisk struct {
	logFile
	room int
	late bool
}

func (d *fullDisk) WriteAt(data []byte, at int64) (int, error) {
	n, err := d.logFile.WriteAt(data[:max(0, min(len(data), d.room))], at)
	if d.room -= len(data); d.room < 0 && !d.late {
		err = syscall.ENOSPC
	}
	return n, err
}

func (d *fullDisk) Sync() error {
	if d.room < 0 {
		return syscall.ENOSPC
	}
	return d.logFile.Sync()
}

func TestFullDiskLeavesTheStoreIntact(t *testing.T) {
	s := create(t, newSpecimen(t).dir)
	before, file := contents(t, s.dir), s.log
	for room := 0; room < 1500; room += 97 {
		s.log = &fullDisk{file, room, room%2 == 1}
		mentions(t, s.Put(iris.Name, finishedRun(7), finishedRun(8)), syscall.ENOSPC.Error(), "intact")
		equal(t, before, contents(t, s.dir))
		equal(t, specimenRuns, len(irisRuns(t, s)))
	}
	s.log = file
	check(t, s.Put(iris.Name, finishedRun(7)))
	holds(t, open(t, s.dir), iris.Name, finishedRun(7))
}

func TestFailedCompactionLosesNothing(t *testing.T) {
	s := create(t, t.TempDir())
	check(t, os.Mkdir(s.path(asideName), 0o777))
	for epoch := range 10 {
		check(t, s.Put(iris.Name, madeUpRun(setting(1, 0.1), 0, epoch, 9, leastWaste/32)))
	}
	check(t, s.Close())
	holds(t, open(t, s.dir), iris.Name, madeUpRun(setting(1, 0.1), 0, 9, 9, leastWaste/32))
}
