package document

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Suggest returns `; did you mean "x"?` for the valid name nearest to a wrong
// one, or nothing if none is near.
func Suggest(wrong string, valid []string) string {
	switch best := nearest(wrong, valid); {
	case best == "":
		return ""
	case best != wrong && norm.NFC.String(best) == norm.NFC.String(wrong):
		return fmt.Sprintf("; did you mean %+q? It looks the same, and this is %+q", best, wrong)
	default:
		return fmt.Sprintf("; did you mean %q?", best)
	}
}

// nearest returns the valid name that a wrong one is a slip for, or else the first that it abbreviates.
func nearest(wrong string, valid []string) string {
	if len(wrong) > 255 {
		return ""
	}
	fold := func(name string) string { return strings.ToLower(norm.NFKC.String(name)) }
	wrong = fold(wrong)
	length := utf8.RuneCountInString(wrong)
	best, abbreviated, least := "", "", min(max(2, length/3)+1, length)
	for _, name := range valid {
		folded := fold(name)
		if abbreviated == "" && length >= 3 && strings.HasPrefix(folded, wrong) {
			abbreviated = name
		}
		if gap := utf8.RuneCountInString(folded) - length; gap >= least || -gap >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(wrong, folded); distance < least {
			best, least = name, distance
		}
	}
	if best == "" {
		return abbreviated
	}
	return best
}

// SuggestOrList is Suggest, but lists the valid names if none is near.
func SuggestOrList(wrong string, valid []string) string {
	const most = 20
	if suggestion := Suggest(wrong, valid); suggestion != "" || len(valid) == 0 {
		return suggestion
	} else if len(valid) > most {
		valid = append(valid[:most:most], "…")
	}
	return "; expected one of " + strings.Join(valid, ", ")
}
