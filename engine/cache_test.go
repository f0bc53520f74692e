package engine

import (
	"slices"
	"testing"
)

func TestLRUCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	var s lruCache[string, string]
	const budget = 3 * minWeight
	for _, key := range []string{"a", "b", "c"} {
		s.put(key, key, 0, budget)
	}
	s.get("a")
	for _, c := range []struct {
		key     string
		weight  int64
		dropped []string
	}{{"d", 0, []string{"b"}}, {"a", 0, []string{"a"}}, {"huge", 2 * budget, []string{"c", "d", "a"}}, {"e", 0, []string{"huge"}}} {
		if dropped := s.put(c.key, c.key, c.weight, budget); !slices.Equal(dropped, c.dropped) {
			t.Errorf("putting %s dropped %v", c.key, dropped)
		}
	}
}
