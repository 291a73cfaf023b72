package dataset_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/width"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/source"
	"github.com/gradsweep/gradsweep/internal/split"
)

// madeUp makes a table of 300 rows. x is a random number with decimals, and coin is 0 or 1 at random.
func madeUp(header string, row func(i int, x string, coin int) string) string {
	random := rand.New(rand.NewPCG(1, 2))
	return strings.TrimPrefix(header+"\n", "\n") + repeatRows(300, func(i int) string {
		return row(i, fmt.Sprintf("%.4f", random.Float64()), random.IntN(2))
	})
}

func joined(cells ...any) string {
	return strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(cells...)), " ", ",")
}

func dayAfter(days int, layout string) string {
	return time.Date(2021, 1, 1+days, 16, 30, 0, 0, time.UTC).Format(layout)
}

// withFlags adds the flags that a refusal offers.
func withFlags(o api.ReadOptions, flags []string) api.ReadOptions {
	for pair := range slices.Chunk(flags, 2) {
		if text, ok := map[string]*string{"--class": &o.Class, "--regress": &o.Regress, "--group": &o.Group, "--dates": &o.Dates}[pair[0]]; ok {
			*text = pair[1]
		} else {
			*map[string]*[]string{"--ignore": &o.Ignore, "--nominal": &o.Nominal, "--numeric": &o.Numeric, "--missing": &o.Missing, "--not-missing": &o.NotMissing}[pair[0]] = strings.Split(pair[1], ",")
		}
	}
	return o
}

func TestADoubtStopsAndItsFlagsSettleIt(t *testing.T) {
	for _, c := range []struct {
		name, header string
		row          func(i int, x string, coin int) string
		options      api.ReadOptions
		flags, then  string
	}{
		{"an outcome in the middle", "x,hasChurned,plan", func(i int, x string, coin int) string { return joined(x, coin, cycle("a", "b")(i)) }, api.ReadOptions{}, "--class 2", `is "hasChurned"`},
		{"the only question", "x,left,team", func(i int, x string, coin int) string {
			return joined(x, cycle("yes", "no")(coin), cycle("a", "b", "c")(i))
		}, api.ReadOptions{}, "--class 2", `is "left"`},
		{"a ticket's class", "x,class,lived", func(i int, x string, coin int) string { return joined(x, cycle("a", "b", "c")(i), coin) }, api.ReadOptions{}, "--class 3", `is "lived"`},
		{"a count", "x,rings", func(i int, x string, _ int) string { return joined(x, 3+i%15) }, api.ReadOptions{}, "--regress rings", "the target"},
		{"a few prices", "x,unit_price", func(i int, x string, _ int) string { return joined(x, 5*(i%4)) }, api.ReadOptions{}, "--regress unit_price", "the target"},
		{"an amount as --class", "sex,cost", func(_ int, x string, coin int) string { return joined(coin, x) }, api.ReadOptions{Class: "2"}, "--regress 2", "the target"},
		{"a label for most rows", "x,label", func(i int, x string, _ int) string { return joined(x, fmt.Sprint("n", i%290)) }, api.ReadOptions{}, "--nominal 2", "290 classes"},
		{"NA as a region", "x,region", func(i int, x string, _ int) string { return joined(x, cycle("EU", "NA", "APAC")(i)) }, api.ReadOptions{}, "--not-missing NA", "300 rows"},
		{"quotes around a label", "x,class", func(i int, x string, _ int) string { return joined(x, cycle("low", "high", "'high'")(i)) }, api.ReadOptions{}, "--nominal 2", "3 classes"},
		{"one letter in two cases", "x,class", func(i int, x string, _ int) string { return joined(x, cycle("a", "A", "b")(i)) }, api.ReadOptions{}, "--nominal 2", "3 classes"},
		{"a narrow column", "x,z,class", func(i int, x string, coin int) string { return joined(cycle("########", x, x)(i), x, coin) }, api.ReadOptions{}, "--missing ########", "300 rows"},
		{"a sentinel", "x,y", func(i int, x string, _ int) string { return joined(x, cycle(x, x, x, "-999", x, "9999.0")(i)) }, api.ReadOptions{Regress: "y"}, "--missing -999,9999", "200 rows"},
		{"a category or a subject", "store_id,x,class", func(i int, x string, coin int) string { return joined(i%30, x, coin) }, api.ReadOptions{}, "--group store_id", "[--group]"},
		{"subjects by any name", "x,voice,class", func(i int, x string, _ int) string { return joined(x, fmt.Sprint("v", i/10), i/10%2) }, api.ReadOptions{}, "--group 2", "[--group]"},
		{"numbered subjects", "", func(i int, x string, _ int) string { return joined(i/10, x, i/10%2) }, api.ReadOptions{}, "--group 1", "[--group]"},
		{"subjects with noisy classes", "x,Maus,z,class", func(i int, x string, _ int) string {
			return joined(fmt.Sprint(i/20*7%15, x[1:]), i/20, fmt.Sprint(i/20*4%15, x[1:]), cycle("0", "1")(i/20+i%20/19))
		}, api.ReadOptions{}, "--group 2", "[--group]"},
		{"a counter in tens", "x,lfd,class", func(i int, x string, _ int) string { return joined(x, 10*i, i/150) }, api.ReadOptions{}, "--ignore 2", "1 attribute"},
		{"a counter with wide gaps", "x,rec,class", func(i int, x string, _ int) string { return joined(x, 7*i+i%5, i/150) }, api.ReadOptions{}, "--ignore 2", "1 attribute"},
		{"consecutive measurements", "x,heat,class", func(i int, x string, _ int) string { return joined(x, 20+i*7%300, i*7%300/150) }, api.ReadOptions{}, "--ignore 2", "1 attribute"},
		{"subjects on every day", "day,mouse,x,z,class", func(i int, x string, _ int) string {
			return joined(dayAfter(i/10, time.DateOnly), fmt.Sprint("m", i%10), fmt.Sprint(i%10*7%10, x[1:]), fmt.Sprint(i%10*3%10, x[1:]), i%2)
		}, api.ReadOptions{}, "--group 2", "[--group]"},
		{"areas", "x,area,class", func(i int, x string, coin int) string { return fmt.Sprintf("%s,%d.5 m2,%d", x, i*7%300, coin) }, api.ReadOptions{}, "--ignore 2", "1 attribute"},
		{"fees", "fee,x,class", func(i int, x string, coin int) string { return fmt.Sprintf("USD %d.5,%s,%d", i*7%300, x, coin) }, api.ReadOptions{}, "--ignore 1", "1 attribute"},
		{"a gap written as -1", "x,y", func(i int, x string, _ int) string {
			return joined(x, cycle(fmt.Sprint(30+i, ".5"), fmt.Sprint(i), "-1")(i))
		}, api.ReadOptions{Regress: "y"}, "--missing -1", "200 rows"},
		{"a question in German", "x,gekündigt,tarif", func(i int, x string, coin int) string {
			return joined(x, cycle("ja", "nein")(coin), cycle("a", "b", "c")(i))
		}, api.ReadOptions{}, "--class 2", `is "gekündigt"`},
		{"a sorted measurement", "", func(i int, x string, _ int) string { return joined(20_000+70*i, x, i/150) }, api.ReadOptions{}, "--ignore 1", "1 attribute"},
		{"days or numbers", "x,shipped,class", func(i int, x string, coin int) string { return joined(x, 45_000+i*i%997, coin) }, api.ReadOptions{}, "--numeric 2", "2 attributes"},
		{"days or row numbers", "x,shipped,class", func(i int, x string, coin int) string { return joined(x, 45_000+i, coin) }, api.ReadOptions{}, "--ignore 2", "1 attribute"},
		{"day or month", "day,class", func(i int, _ string, coin int) string { return joined(fmt.Sprintf("%d/%d/2021", 1+i%12, 1+i%5), coin) }, api.ReadOptions{}, "--dates day-first", "inputs=20 "},
		{"a day that does not exist", "day,class", func(i int, _ string, coin int) string { return joined(fmt.Sprint("2021-02-", 1+i%29), coin) }, api.ReadOptions{}, "--missing 2021-02-29", "missing=10."},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := madeUp(c.header, c.row)
			_, err := loadText(text, c.options)
			wantFault(t, err, "column ")
			fault, _ := errors.AsType[*api.InputError](err)
			if got := strings.Join(fault.Flags, " "); got != c.flags {
				t.Fatalf("it offers %q, want %q: %v", got, c.flags, err)
			}
			s, err := loadText(text, withFlags(c.options, fault.Flags))
			wantLine(t, s, err, c.then)
		})
	}
	_, err := Load(misreadFolder+"open-quote.csv", api.ReadOptions{})
	wantFault(t, err, "line 52", "40 rows")
	_, err = loadText("x,class\n5%,a\n0,b\n7,b\n", api.ReadOptions{})
	wantFault(t, err, "line 4", "no per cent sign")
}

func TestWhatNeedsNoFlag(t *testing.T) {
	var none api.ReadOptions
	table := func(header string, cell func(i int) any) string {
		return madeUp(header, func(i int, x string, coin int) string { return joined(x, cell(i), x, coin) })
	}
	first := func(header string) string {
		return madeUp(header, func(i int, x string, coin int) string { return joined(10_000+i*7919%3001, x, coin) })
	}
	runTextCases(t, []textCase{
		{"a counter", table("x,entry,z,class", func(i int) any { return 500 + i }), none, []string{"[row numbers]"}},
		{"a counter with gaps, reversed", table("x,entry,z,class", func(i int) any { return 900 - i - i/3 }), none, []string{"[row numbers]"}},
		{"salaries that could be days", table("x,salary,z,class", func(i int) any { return 45_000 + i*i%997 }), none, []string{"3 attributes"}},
		{"a shuffled counter", table("x,entry,z,class", func(i int) any { return 1001 + i*7%300 }), none, []string{"[row numbers]"}},
		{"the index of joined tables", table("x,index,z,class", func(i int) any { return i % 100 }), none, []string{"[row names]"}},
		{"time stamps", table("x,time,z,class", func(i int) any { return 1_700_000_000 + i }), none, []string{noNotice}},
		{"subjects", table("x,subject#,z,class", func(i int) any { return i / 10 }), none, []string{"[it makes the groups]"}},
		{"subjects as categories", table("x,subject#,z,class", func(i int) any { return i / 10 }), api.ReadOptions{Nominal: []string{"2"}}, []string{noNotice}},
		{"subjects in Japanese", table("x,患者ID,z,class", func(i int) any { return i / 10 }), none, []string{"[it makes the groups]"}},
		{"subjects at school", table("x,subject,z,class", func(i int) any { return cycle("art", "maths", "music", "physics", "law")(i) }), none, []string{noNotice}},
		{"years", table("x,year,z,class", func(i int) any { return 1700 + i }), none, []string{noNotice}},
		{"postcodes that could be a spreadsheet's days", table("x,zip,z,class", func(i int) any { return 44_000 + i*7%90 }), none, []string{"inputs=3 "}},
		{"amounts of data", table("x,data_mb,z,class", func(i int) any { return 44_000 + i*7%900 }), none, []string{"inputs=3 "}},
		{"shuffled years", table("x,year,z,class", func(i int) any { return 1700 + i*7%300 }), none, []string{noNotice}},
		{"a price of 99", table("x,price,z,class", func(i int) any { return cycle("9", "15", "29", "99", "19")(i) }), none, []string{noNotice}},
		{"durations", table("x,time_ms,z,class", func(i int) any { return 44_000 + i*7%900 }), none, []string{"inputs=3 "}},
		{"a price of 99.99", table("x,price,z,class", func(i int) any { return cycle("1.5", "2", "3", "99.99")(i) }), none, []string{noNotice}},
		{"a few numbered categories", table("x,region_id,z,class", func(i int) any { return i % 6 }), none, []string{noNotice}},
		{"a Reynolds number", first("Reynolds number,x,class"), none, []string{noNotice}},
		{"an order's number", first("Order number,x,class"), none, []string{"[an ID]"}},
		{"a salary", first(""), none, []string{"2 attributes"}},
		{"numbered classes", madeUp("x,letter", func(i int, x string, _ int) string { return joined(x, 1+i%26) }), none, []string{"26 classes"}},
		{"labels in any case", madeUp("x,passed", func(i int, x string, _ int) string {
			return joined(x, cycle("Yes", "yes", "YES", "yes.", "ｙｅｓ", "No", "NO")(i))
		}), none, []string{"2 classes"}},
		{"vowels", madeUp("x,vowel", func(i int, x string, _ int) string { return joined(x, cycle("hid", "hId", "had")(i)) }), none, []string{"3 classes"}},
		{"ARFF's own form of date", "@attribute d date yyyyMMdd\n@attribute x real\n@attribute y {a,b}\n@data\n20210101,1,a\n20210102,2,b\n", none, []string{"[dates in a form that is not known]"}},
		{"ARFF's usual form of date", "@attribute d date\n@attribute y {a,b}\n@data\n2021-01-01T04:00:00,a\n?,b\n", none, []string{"inputs=21 missing=1."}},
		{"one unit", "feed,weight\n,kg\noats,1.5\nrye,2.5\noats,3.5\n", api.ReadOptions{Regress: "weight"}, []string{"3 rows", "1 row of units"}},
		{"U+FFFD", "town,class\nOrl\ufffdans,a\nLyon,b\n", api.ReadOptions{Encoding: "utf-8"}, []string{"2 rows"}},
		{"U+FFFD after a byte-order mark", "\ufefftown,class\nOrl\ufffdans,a\nLyon,b\n", none, []string{"2 rows"}},
	})
}

func TestEveryFormOfADateGivesTheSameInputs(t *testing.T) {
	load := func(layout string) *Set {
		return must(loadText(madeUp("day,class", func(i int, _ string, coin int) string { return fmt.Sprintf("%q,%d", dayAfter(i, layout), coin) }), api.ReadOptions{}))
	}
	for want, layouts := range map[*Set][]string{
		load(time.DateOnly): {"2006/1/2", "2.1.2006", "02/01/2006", "1/2/06", "02-Jan-06", "January 2, 2006", "Mon 2 Jan 2006", "20060102", "2006年1月2日", "2006년 1월 2일"},
		load(time.DateTime): {time.RFC3339, "2006-01-02T15:04:05.000-07:00", "20060102T150405", "1/2/2006 3:04 PM", "02.01.2006, 15:04"},
	} {
		for _, layout := range layouts {
			if got := load(layout); got.Hash != want.Hash {
				t.Errorf("%s gives %v, want %v", layout, got.Data.Row(40), want.Data.Row(40))
			}
		}
	}
	for name, c := range map[string]struct {
		like string
		cell func(i int) string
	}{
		"serial days":  {time.DateOnly, func(i int) string { return fmt.Sprint(44197 + i) }},
		"serial times": {time.DateTime, func(i int) string { return fmt.Sprint(44197+i, ".6875") }},
		"other zones": {time.DateTime, func(i int) string {
			return time.Date(2021, 1, 1+i, 16, 30, 0, 0, time.FixedZone("", 1800*(i%45-22))).Format(cycle(time.RFC3339, "2006-01-02T15:04-0700")(i))
		}},
	} {
		if got := must(loadText(madeUp("Datum,class", func(i int, _ string, coin int) string { return joined(c.cell(i), coin) }), api.ReadOptions{})); got.Hash != load(c.like).Hash {
			t.Errorf("%s give %v", name, got.Data.Row(40))
		}
	}
	// 10 February 2021 was a Wednesday.
	want := make([]float32, 21)
	want[0], want[1+2], want[8+1], want[20] = 40+16.5/24, 1, 1, 16.5
	if got := load(time.DateTime).Data.Row(40); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnOffsetCostsNoDigits(t *testing.T) {
	s := must(loadText(madeUp("time,y", func(i int, _ string, _ int) string {
		return joined(1_700_000_000+i*7%300, fmt.Sprintf("100000.%04d", i))
	}), api.ReadOptions{Regress: "y"}))
	for row := range 300 {
		input, target := float64(s.Data.Row(row)[0])+s.Schema.Columns[0].Origin, float64(s.Data.Targets[row])+s.Schema.OutputOrigin()
		if input != float64(1_700_000_000+row*7%300) || math.Abs(target-100_000-float64(row)/1e4) > 1e-8 {
			t.Fatalf("row %d comes back as %f and %f", row, input, target)
		}
	}
}

// straddling counts the values of a key that lie in more than one part of some trial.
func straddling(t *testing.T, s *Set, o split.Options, key func(row int32) int32) int {
	divided := map[int32]bool{}
	for _, trial := range must(split.Trials(t.Context(), s, o, 4)) {
		partOf := map[int32]int{}
		for position, row := range trial.Rows {
			part := min(position/trial.Parts.Train, 1) + min(position/(trial.Parts.Train+trial.Parts.Holdout), 1)
			if other, seen := partOf[key(row)]; seen && other != part {
				divided[key(row)] = true
			}
			partOf[key(row)] = part
		}
	}
	return len(divided)
}

func TestCopiesStayInOnePart(t *testing.T) {
	text := madeUp("shop,x,z,class", func(i int, _ string, _ int) string { return joined(i/2, float64(i%100)+0.5, i%100*37%101, i%2) })
	original := func(row int32) int32 { return row % 100 }
	for _, folds := range []int{0, 4} {
		o := split.Options{Shares: [3]float64{60, 20, 20}, Folds: folds}
		plain, grouped := must(loadText(text, api.ReadOptions{Ignore: []string{"shop"}})), must(loadText(text, api.ReadOptions{Group: "shop"}))
		if n := straddling(t, plain, o, original) + straddling(t, grouped, o, original) + straddling(t, grouped, o, func(row int32) int32 { return row / 2 }); n > 0 {
			t.Errorf("with %d folds, %d rows or shops are divided", folds, n)
		}
		few := must(Load("iris", api.ReadOptions{})) // it has one copy
		if sizes := must(split.Parts(few, o, 20)); folds == 0 && (few.Together == nil || len(slices.Compact(sizes)) > 1 || sizes[0].Train != 90) {
			t.Errorf("iris has the parts %v", sizes)
		}
		if o.ByRow = true; straddling(t, plain, o, original) == 0 {
			t.Error("a split by row keeps the copies together too")
		}
	}
	natural := madeUp("a,b,class", func(i int, _ string, coin int) string { return joined(i%3, cycle("p", "q")(i), coin) })
	if s := must(loadText(natural, api.ReadOptions{})); s.Together != nil {
		t.Error("rows with few possible values are taken for copies")
	}
}

func TestRowsThatDriftAreSplitIntoStretches(t *testing.T) {
	level := func(day int) float64 { return math.Sin(float64(day) / 20) }
	for name, c := range map[string]struct {
		dayOf   func(row int) int
		options api.ReadOptions
	}{
		"in order":               {func(row int) int { return row }, api.ReadOptions{}},
		"with the date left out": {func(row int) int { return row }, api.ReadOptions{Ignore: []string{"day"}}},
		"newest first":           {func(row int) int { return 300 - row }, api.ReadOptions{}},
		"shuffled":               {func(row int) int { return row * 127 % 300 }, api.ReadOptions{}},
		"three rows a day":       {func(row int) int { return row / 3 }, api.ReadOptions{}},
	} {
		c.options.Regress = "y"
		s := must(loadText(madeUp("day,x,y", func(i int, _ string, _ int) string {
			day := c.dayOf(i)
			return joined(dayAfter(day, time.DateOnly), level(day+30), level(day)+5*float64(i%3*(1-min(1, c.dayOf(1)))))
		}), c.options))
		trial := must(split.Trials(t.Context(), s, split.Options{Shares: [3]float64{60, 20, 20}}, 1))[0]
		byDay := func(a, b int32) int { return c.dayOf(int(a)) - c.dayOf(int(b)) }
		for _, cut := range []int{trial.Parts.Train, trial.Parts.Train + trial.Parts.Holdout} {
			if byDay(slices.MaxFunc(trial.Rows[:cut], byDay), slices.MinFunc(trial.Rows[cut:], byDay)) >= 0 {
				t.Errorf("%s: the parts overlap in time", name)
			}
		}
	}
	independent := madeUp("day,x,class", func(i int, x string, coin int) string { return joined(dayAfter(i, time.DateOnly), x, coin) })
	if must(loadText(independent, api.ReadOptions{})).InTime {
		t.Error("independent rows are split by their dates")
	}
}

func TestALaterFileMustAgreeWithTraining(t *testing.T) {
	trained := must(loadText(madeUp("id,age,share,day,remark,class", func(i int, _ string, coin int) string {
		return joined(i, 20+i%50, fmt.Sprint(i%40, "%"), dayAfter(i, "02/01/2006"), "", coin)
	}), api.ReadOptions{})).Schema
	read := func(text string) (Row, error) {
		r, err := readText(t, strings.NewReader(text), trained, nil, api.ReadOptions{})
		if err != nil {
			return Row{}, err
		}
		return r.Next()
	}
	const header = "age,share,day,remark\n"
	for text, day := range map[string]float32{
		header + "30,5%,02/01/2021,chipped\n": 1, header + "30,0,02/01/2021,7\n30,5%,02/13/2021,\n": 31, "9,30,5%,2021-01-03,x,1\n": 2,
	} {
		if row, err := read(text); err != nil || row.Inputs[2] != day {
			t.Errorf("%q gives %v and %v, want day %g", text, row.Inputs, err, day)
		}
	}
	for text, want := range map[string]string{
		header + "30,5,02/01/2021,\n": "no per cent sign", header + "30%,5%,02/01/2021,\n": "has a per cent sign",
		header + "30,5%,16:30,\n": "not a date", "30,64000,5%,2021-01-03,,1\n": "by its position",
	} {
		_, err := read(text)
		wantFault(t, err, want)
	}
}

// The hashes are those that an earlier release stored for these files.
func TestStoredResultsFindTheirDataByTheEarlierRules(t *testing.T) {
	for file, want := range map[string]string{
		"big-ints.csv":       "aaca5e405e3bbcca42872c1b4e71610f4a7c8e54ef31540c52ed87907064d475",
		"distinct-dates.csv": "086d0786775cf0d0de435046ebd56ea80657872f56aa2764f6d4397c9f386f9e",
		"open-quote.csv":     "79fcef6eb5b3349a937304845bcd281d9f1cb5208846715aad2683cacaba3f56",
		"na-class.csv":       "21fc25514b2b508b18c6121f965205fe663a87769ae31f7820b99b18598d4112",
	} {
		if s, err := Reload(t.Context(), misreadFolder+file, `{"rules":2}`); err != nil || s.Hash != want {
			t.Errorf("%s is read otherwise (error %v)", file, err)
		}
	}
}

func TestOtherSpellingsOfAColumnGiveItsNumbers(t *testing.T) {
	text := func(spell func(cell string) string, gap string) string {
		return madeUp("n,class", func(i int, x string, coin int) string {
			return fmt.Sprint(cycle(gap, spell("-1"+x), spell("2"+x), spell(x))(i), ",", coin)
		})
	}
	clean := must(loadText(text(strings.Clone, "?"), api.ReadOptions{}))
	for name, other := range map[string]string{
		"a formula's error": text(strings.Clone, "#DIV/0!"),
		"a sentinel":        text(strings.Clone, "-999.0"),
		"eight nines":       text(strings.Clone, "99999999"),
		"the largest int32": text(strings.Clone, "2147483647"),
		"wide digits":       text(width.Widen.String, "?"),
		"a unit":            text(func(cell string) string { return cell + " cm" }, "?"),
		"padding":           text(func(cell string) string { return cell + "\x00\x00" }, "?"),
		"a final minus":     text(func(cell string) string { return regexp.MustCompile(`-(.*)`).ReplaceAllString(cell, "$1-") }, "?"),
	} {
		s, err := loadText(other, api.ReadOptions{})
		if err != nil || s.Hash != clean.Hash {
			t.Errorf("%s gives other data (error %v)", name, err)
			continue
		}
		s.Source, clean.Source = name, "clean" // both files come from standard input
		if later := must(withTest(t, s, "-", api.ReadOptions{Stdin: strings.NewReader(other)})); later.Hash != must(withTest(t, clean, "-", api.ReadOptions{Stdin: strings.NewReader(text(strings.Clone, "?"))})).Hash {
			t.Errorf("%s gives other data in a later file", name)
		}
	}
}

func TestATestFileIsScoredOnlyOnNewRows(t *testing.T) {
	for name, c := range map[string]struct {
		header string
		row    func(i int, inTest bool) string
	}{
		"copies":   {"x,z,y", func(i int, _ bool) string { return joined(float64(i)+0.5, i*37%101, i%7) }},
		"subjects": {"patient_id,x,y", func(i int, inTest bool) string { return joined(i/10, fmt.Sprint(i, ".", len(fmt.Sprint(inTest))), i%7) }},
		"times": {"day,x,y", func(i int, inTest bool) string {
			return joined(dayAfter(i, time.DateOnly), len(fmt.Sprint(inTest)), float64(i)/7)
		}},
	} {
		rows := func(from, to int, inTest bool) *source.Source {
			return opened(t, "-", strings.NewReader(c.header+"\n"+repeatRows(to-from, func(i int) string { return c.row(from+i, inTest) })))
		}
		s := must(Read(t.Context(), rows(0, 100, false), api.ReadOptions{Regress: "y"}))
		s.Source = name
		overlapping := must(s.WithTest(t.Context(), rows(70, 120, true), api.ReadOptions{}))
		wantLine(t, overlapping, nil, "training has seen 30 test rows")
		for byRow, want := range map[bool][]int32{false: overlapping.TestFileRows()[30:], true: overlapping.TestFileRows()} {
			for _, folds := range []int{0, 3} {
				o := split.Options{Shares: [3]float64{75, 25, 0}, Folds: folds, ByRow: byRow}
				trial := must(split.Trials(t.Context(), overlapping, o, 2))[1]
				if got := trial.Rows[100:]; !slices.Equal(got, want) || must(split.Parts(overlapping, o, 1))[0].Test != len(want) {
					t.Errorf("%s, %+v: the test rows are %v", name, o, got)
				}
			}
		}
		_, err := split.Parts(must(s.WithTest(t.Context(), rows(70, 100, true), api.ReadOptions{})), split.Options{Shares: [3]float64{75, 25, 0}}, 1)
		wantFault(t, err, "training has seen 30 of the 30 test rows")
	}
}

func TestTypedTestRowsAreKnownByANumericTime(t *testing.T) {
	rows := func(from, to int, x float64) *source.Source {
		columns := []api.TypedColumn{{Name: "year"}, {Name: "x"}, {Name: "y"}}
		for i := from; i < to; i++ {
			for j, n := range []float64{float64(1900 + i), x + float64(i%3), float64(i) / 7} {
				columns[j].Numbers = append(columns[j].Numbers, n)
			}
		}
		return source.FromColumns("typed", columns)
	}
	s := must(Read(t.Context(), rows(0, 100, 0), api.ReadOptions{Regress: "y"}))
	wantLine(t, must(s.WithTest(t.Context(), rows(70, 120, 0.5), api.ReadOptions{})), nil, "training has seen 30 test rows")
}

func TestCategoriesThatAreAllSpeltOtherwiseStop(t *testing.T) {
	text := func(male, female string) string {
		return madeUp("x,sex,class", func(i int, x string, coin int) string { return joined(x, cycle(male, female)(i), coin) })
	}
	trained := must(loadText(text("male", "female"), api.ReadOptions{})).Schema
	_, err := readText(t, strings.NewReader(text("M", "F")), trained, nil, api.ReadOptions{})
	wantFault(t, err, `"F"`, `"female"`)
	fault, _ := errors.AsType[*api.InputError](err)
	must(readText(t, strings.NewReader(text("M", "F")), trained, nil, withFlags(api.ReadOptions{}, fault.Flags)))
	must(readText(t, strings.NewReader(text("male", "other")), trained, nil, api.ReadOptions{}))

	typed := []api.TypedColumn{{Name: "x", Numbers: make([]float64, 20)}, {Name: "sex", Categories: slices.Repeat([]string{"M", "F"}, 10)}}
	_, err = NewReader(t.Context(), source.FromColumns("typed", typed), trained, nil, api.ReadOptions{})
	wantFault(t, err, `"F"`, `"female"`)
	must(NewReader(t.Context(), source.FromColumns("typed", typed), trained, nil, api.ReadOptions{AllInputs: true}))
}

func TestTimeStampsInAnotherUnitStop(t *testing.T) {
	text := func(perSecond int) string {
		return madeUp("x,seen,class", func(i int, x string, coin int) string { return joined(x, perSecond*(1_700_000_000+i*7919), coin) })
	}
	trained := must(loadText(text(1), api.ReadOptions{})).Schema
	must(readText(t, strings.NewReader(text(1)), trained, nil, api.ReadOptions{}))
	_, err := readText(t, strings.NewReader(text(1000)), trained, nil, api.ReadOptions{})
	wantFault(t, err, "looks like milliseconds", "column 2")
}

func TestTimesOnAnotherClockStop(t *testing.T) {
	text := func(zone string) string {
		return madeUp("at,class", func(i int, _ string, coin int) string { return fmt.Sprint(dayAfter(i, time.DateTime), zone, ",", coin) })
	}
	for _, c := range []struct {
		trained, later string
		stops          bool
	}{{"+09:00", "Z", true}, {"+00:00", "-0500", true}, {"+01:00", "+02:00", false}, {"+09:00", "", false}, {"", "Z", false}, {" UTC", "+00:00", false}} {
		r := must(readText(t, strings.NewReader(text(c.later)), must(loadText(text(c.trained), api.ReadOptions{})).Schema, nil, api.ReadOptions{}))
		if _, err := r.Next(); (err != nil) != c.stops {
			t.Errorf("%+v gives the error %v", c, err)
		}
	}
}

func TestADecimalCommaBeforeAUnitIsRecorded(t *testing.T) {
	s := must(loadText("weight;class\n"+repeatRows(60, func(i int) string { return fmt.Sprintf("%d,5 kg;%d", 40+i*7%60, i%2) }), api.ReadOptions{}))
	if seen := s.Schema.Seen[0]; !seen.DecimalComma || seen.Low != 40.5 {
		t.Errorf("got %+v", seen)
	}
}
