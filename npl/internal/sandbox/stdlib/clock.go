package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// maxSeconds is as far from 1970 as a year of 32 bits reaches.
const maxSeconds = 6.7e16

func (l *library) clock() functions {
	return functions{
		"clock": func(t *thread) int {
			t.Spend(directiveCost)
			return t.Return(t.Number(l.Now().Sub(l.started).Seconds()))
		},
		"date": l.date,
		"difftime": func(t *thread) int {
			return t.Return(t.Number(math.Trunc(t.CheckNumber(1)) - float64(t.OptInt(2, 0))))
		},
		"time": l.time,
	}
}

func (l *library) time(t *thread) int {
	if t.Spend(directiveCost); t.Absent(1) {
		return t.Return(t.Number(float64(l.Now().Unix())))
	}
	t.Spend(dateCost)
	date := t.CheckTable(1)
	field := func(name string, otherwise int) int {
		n, ok := t.ToNumber(t.Index(date, lua.LString(name)))
		if ok && !math.IsNaN(n) {
			return int(max(math.MinInt32, min(n, math.MaxInt32)))
		}
		if otherwise < 0 {
			t.Fail("field '" + name + "' missing in date table")
		}
		return otherwise
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", -1), field("month", -1), field("year", -1)
	return t.Return(t.Number(float64(time.Date(year, time.Month(month), day, hour, minute, second, 0, time.UTC).Unix())))
}

func (l *library) date(t *thread) int {
	t.Spend(dateCost)
	format, at := strings.TrimPrefix(t.OptString(1, "%c"), "!"), l.Now().UTC()
	if !t.Absent(2) {
		seconds := t.CheckNumber(2)
		if math.IsNaN(seconds) || math.Abs(seconds) > maxSeconds {
			return t.Return(lua.LNil)
		}
		at = time.Unix(int64(seconds), 0).UTC()
	}
	if format == "*t" {
		return t.Return(dateTable(t, at))
	}
	text := buffer{t: t}
	for {
		plain, rest, found := strings.Cut(format, "%")
		if !found || rest == "" {
			text.add(format)
			return t.Return(text.finish())
		}
		t.Spend(floatCost)
		text.add(plain)
		text.add(dateField(at, rest[0]))
		format = rest[1:]
	}
}

func dateTable(t *thread, at time.Time) *lua.LTable {
	date := t.NewTable(0, 1)
	values := []int{at.Year(), int(at.Month()), at.Day(), at.Hour(), at.Minute(), at.Second(), int(at.Weekday()) + 1, at.YearDay()}
	for i, name := range []lua.LString{"year", "month", "day", "hour", "min", "sec", "wday", "yday"} {
		t.RawSet(date, name, lua.LNumber(values[i]))
	}
	t.RawSet(date, lua.LString("isdst"), lua.LFalse)
	return date
}

// dateLayouts are the conversions of strftime that Go's layouts can express.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'e': "_2",
	'D': "01/02/06", 'x': "01/02/06", 'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04",
	'n': "\n", 't': "\t", 'p': "PM", 'P': "pm", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05",
	'T': time.TimeOnly, 'X': time.TimeOnly, 'y': "06", 'z': "-0700", 'Z': "MST", '%': "%",
}

func dateField(at time.Time, verb byte) string {
	if layout, found := dateLayouts[verb]; found {
		return at.Format(layout)
	}
	weekday := int(at.Weekday())
	isoYear, isoWeek := at.ISOWeek()
	switch verb {
	case 'Y':
		return strconv.Itoa(at.Year())
	case 'G':
		return strconv.Itoa(isoYear)
	case 's':
		return strconv.FormatInt(at.Unix(), 10)
	case 'w':
		return strconv.Itoa(weekday)
	case 'u':
		return strconv.Itoa((weekday+6)%7 + 1)
	case 'C':
		return fmt.Sprintf("%02d", at.Year()/100)
	case 'g':
		return fmt.Sprintf("%02d", isoYear%100)
	case 'V':
		return fmt.Sprintf("%02d", isoWeek)
	case 'U':
		return fmt.Sprintf("%02d", (at.YearDay()+6-weekday)/7)
	case 'W':
		return fmt.Sprintf("%02d", (at.YearDay()+6-(weekday+6)%7)/7)
	}
	return string([]byte{'%', verb})
}
