package files

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"
)

// A numberFormat is what a cell's format says about the meaning of its number.
type numberFormat struct {
	date, clock, elapsed bool
	decimals             int    // that it always shows
	mask                 string // of a code, such as 00000-000
}

// builtInFormat returns a code that means what a format with this number does (ECMA-376, part 1, 18.8.30).
func builtInFormat(id int) string {
	switch {
	case id == 2 || id == 4 || id == 7 || id == 8 || id == 39 || id == 40 || id == 43 || id == 44:
		return "0.00"
	case id == 10:
		return "0.00%"
	case id == 22 || id == 77:
		return "d h"
	case id == 46 || id == 79:
		return "[h]"
	case id >= 18 && id <= 21 || id == 32 || id == 33 || id == 45 || id == 47 || id == 75 || id == 76 || id == 78 || id == 80:
		return "h"
	case id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 74 || id == 81:
		return "d"
	}
	return ""
}

var (
	formatLiterals = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p`)
	formatElapsed  = lazy.Regexp(`\[(h+|m+|s+)\]`)
	formatDecimals = lazy.Regexp(`\.(0+)`)
	formatMask     = lazy.Regexp(`^0(?:0|[- ]|\\[-./ ]|"[-./ ]")*0$`)
)

func parseNumberFormat(code string) numberFormat {
	if formatMask().MatchString(code) {
		return numberFormat{mask: strings.NewReplacer(`\`, "", `"`, "").Replace(code)}
	}
	code = strings.ToLower(code)
	bare, _, _ := strings.Cut(formatLiterals().ReplaceAllString(code, ""), ";")
	f := numberFormat{elapsed: formatElapsed().MatchString(code), clock: strings.ContainsAny(bare, "hs")}
	f.date = strings.ContainsAny(bare, "dy") || strings.Contains(bare, "m") && !f.clock && !f.elapsed
	if zeros := formatDecimals().FindStringSubmatch(bare); zeros != nil && !strings.Contains(bare, "e") {
		f.decimals = min(len(zeros[1])+2*strings.Count(bare, "%"), excelDigits)
	}
	return f
}

// excelDigits is how many digits of a number a spreadsheet shows. Those after them are the noise of binary arithmetic.
const excelDigits = 15

// formatCell gives a cell's stored number as the text of the value that it stands for.
func (f numberFormat) formatCell(stored string, from1904 bool) (string, cellKind, error) {
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return "", plainCell, fmt.Errorf("a number is written as %.40q", stored)
	case math.IsNaN(number) || math.IsInf(number, 0):
		return "#NUM!", errorCell, nil
	case f.date || f.clock || f.elapsed:
		if text, valid := f.formatTime(number, from1904); valid {
			return text, plainCell, nil
		}
		return stored, noDateCell, nil
	}
	text := formatNumber(stored, number)
	if f.mask != "" && digits().MatchString(text) {
		return masked(text, f.mask), plainCell, nil
	}
	if whole, fraction, _ := strings.Cut(text, "."); len(fraction) < f.decimals && !strings.Contains(text, "e") {
		text = whole + "." + fraction + strings.Repeat("0", f.decimals-len(fraction))
	}
	return text, numberCell, nil
}

// formatNumber keeps all the digits of a whole number that was stored with them: it may be an identifier.
func formatNumber(stored string, number float64) string {
	if number == 0 {
		return "0"
	} else if stored[0] > '0' && !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	rounded := strconv.FormatFloat(number, 'e', excelDigits-1, 64)
	if size := math.Abs(number); size < 1e-9 || size >= 1e21 {
		return rounded
	}
	return unscaled(rounded)
}

// masked puts digits at the positions of a mask's zeros, from the right.
func masked(number, mask string) string {
	text := []byte(mask)
	for i := len(text) - 1; i >= 0 && number != ""; i-- {
		if text[i] == '0' {
			text[i], number = number[len(number)-1], number[:len(number)-1]
		}
	}
	return number + string(text)
}

const (
	daysTo1904   = 1462
	leapDay1900  = 60 // Excel counts a 29 February that 1900 did not have
	lastSerial   = 2958465
	millisInDay  = secondsInDay * 1000
	clockLayout  = "15:04:05.999"
	momentLayout = time.DateOnly + " " + clockLayout
)

// formatTime reads a count of days, to the millisecond. A time with no day stays text, such as 09:30:00.
func (f numberFormat) formatTime(days float64, from1904 bool) (string, bool) {
	if math.Abs(days) > lastSerial+1 {
		return "", false
	}
	millis := int64(math.Round(days * millisInDay))
	if f.elapsed || !f.date && days >= 0 && days <= 1 {
		sign, length := map[bool]string{true: "-"}[millis < 0], max(millis, -millis)
		return fmt.Sprintf("%s%02d:%s", sign, length/3_600_000, time.UnixMilli(length).UTC().Format("04:05.999")), true
	}
	switch day := int64(math.Floor(float64(millis) / millisInDay)); {
	case from1904:
		millis += daysTo1904 * millisInDay
	case day < 1 || day == leapDay1900:
		return "", false
	case day < leapDay1900:
		millis += millisInDay
	}
	at := time.UnixMilli(serialZero.UnixMilli() + millis).UTC()
	if !f.clock && millis%millisInDay == 0 {
		return at.Format(time.DateOnly), true
	}
	return at.Format(momentLayout), true
}
