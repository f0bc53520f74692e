package databricks

import "testing"

func TestHistorySettlesAWriteOnlyOnEvidence(t *testing.T) {
	before := commit{version: 4, operation: "MERGE"}
	after := func(c commit) []commit {
		c.version = 5
		return []commit{c, before}
	}
	tagged, identified := write{label: "ours", tagged: true, baseline: 4}, write{label: "ours", statementID: "id", baseline: 4}
	for name, c := range map[string]struct {
		write    write
		commits  []commit
		expected string
	}{
		"own tag":                   {tagged, after(commit{userMetadata: "ours"}), "applied"},
		"own statement":             {identified, after(commit{statementID: "id"}), "applied"},
		"no new version":            {tagged, []commit{before}, "not applied"},
		"still absent":              {write{label: "ours", baseline: absentVersion}, nil, "not applied"},
		"another's tag":             {tagged, after(commit{userMetadata: "theirs"}), "not applied"},
		"another's statement":       {identified, after(commit{statementID: "theirs"}), "not applied"},
		"upkeep":                    {tagged, after(commit{operation: "OPTIMIZE"}), "not applied"},
		"nobody's":                  {tagged, after(commit{}), "unknown"},
		"a tag left on the session": {identified, after(commit{userMetadata: "earlier"}), "unknown"},
		"statement never answered":  {write{label: "ours", baseline: 4}, after(commit{statementID: "id"}), "unknown"},
		"a gap":                     {tagged, []commit{{version: 9, userMetadata: "theirs"}}, "unknown"},
		"table replaced":            {tagged, []commit{{version: 0, userMetadata: "theirs"}}, "unknown"},
		"no baseline":               {write{label: "ours", tagged: true, baseline: unknownVersion}, []commit{before}, "unknown"},
	} {
		expected := "not applied"
		if _, found := c.write.find(c.commits); found {
			expected = "applied"
		} else if c.write.newUnknownOutcomeError(c.commits) != nil {
			expected = "unknown"
		}
		if expected != c.expected {
			t.Errorf("%s: %s, want %s", name, expected, c.expected)
		}
	}
}
