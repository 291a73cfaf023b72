package split

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// withCopies is like stratified, but keeps the copies of a row in one part. The single rows fill the room
// that the copies leave, so the parts have the same sizes and class counts unless nearly every row is copied.
func withCopies(s *dataset.Set, o Options, groups []group, parts mlp.Parts) rowsOfTrial {
	classes := s.Data.Classes
	members, byClass := make([][]int32, classes), make([][]int32, classes)
	for i, g := range groups {
		members[g.class], byClass[g.class] = append(members[g.class], g.rows...), append(byClass[g.class], int32(i))
	}
	quotas := make([][3]int, classes)
	for position, slot := range stratify(members, parts) {
		quotas[slot.class][min(position/parts.Train, 1)+min(position/(parts.Train+parts.Holdout), 1)]++
	}
	return func(trial int) ([]int32, mlp.Parts) {
		stream := mlp.NewStream(o.Seed, trial, mlp.ForSplit)
		dealt := [3][][]int32{make([][]int32, classes), make([][]int32, classes), make([][]int32, classes)}
		for class, order := range shuffleEach(byClass, stream) {
			room := quotas[class]
			for _, copies := range []bool{true, false} {
				for _, i := range order {
					if rows := groups[i].rows; len(rows) > 1 == copies {
						// The shuffle has used fewer draws than there are groups.
						part := drawPart(room, len(rows), func(n int) int { return stream.Below(uint64(len(groups))+uint64(i), n) })
						dealt[part][class], room[part] = append(dealt[part][class], rows...), room[part]-len(rows)
					}
				}
			}
		}
		train, holdout, test := o.interleave(dealt[0]), o.interleave(dealt[1]), o.interleave(dealt[2])
		if len(train) == 0 || len(holdout) == 0 && parts.Holdout > 0 || len(test) == 0 && o.Shares[2] > 0 {
			divided := o.divide(s, groups, o.Shares[:], stream) // it leaves no part empty
			train, holdout, test = divided[0], divided[1], divided[2]
		}
		return joinParts(train, holdout, slices.Concat(test, s.TestFileRows()))
	}
}

// drawPart chooses among the parts that have room for so many rows, in proportion to their room. If none has, it takes the roomiest.
func drawPart(room [3]int, rows int, below func(n int) int) int {
	roomiest := slices.Index(room[:], slices.Max(room[:]))
	if room[roomiest] < rows {
		return roomiest
	}
	for part := range room {
		if room[part] < rows {
			room[part] = 0
		}
	}
	part := 0
	for drawn := below(room[0] + room[1] + room[2]); drawn >= room[part]; part++ {
		drawn -= room[part]
	}
	return part
}

// interleave joins the classes' rows so that any run of them holds the classes in proportion.
func (o Options) interleave(members [][]int32) (rows []int32) {
	if o.sizesOnly {
		return slices.Concat(members...)
	}
	count := 0
	for _, own := range members {
		count += len(own)
	}
	for _, slot := range stratify(members, mlp.Parts{Train: count}) {
		rows = append(rows, members[slot.class][slot.rank])
	}
	return rows
}
