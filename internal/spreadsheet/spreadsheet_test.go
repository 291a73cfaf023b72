package spreadsheet

import "testing"

func TestOnlyFormulasAreMarkedAsText(t *testing.T) {
	for _, label := range []string{"", "a=b", "-1", "+1", "+", "--", "=", "-0,5", "-1.5e-3", "+5%", "-ve", "<=50K"} {
		if got := Text(label); got != label {
			t.Errorf("%q became %q", label, got)
		}
	}
	for _, formula := range []string{"=1+1", "=A1", "-2+3", "+A1", "@SUM(A1)", "\t=A1", "-1\n+A1"} {
		if got := Text(formula); got != "'"+formula {
			t.Errorf("%q became %q", formula, got)
		}
	}
}
