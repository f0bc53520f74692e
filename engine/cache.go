package engine

import (
	"container/list"
	"sync"
	"sync/atomic"
)

// What the cache holds at most, in bytes. An lruCache keeps its newest item even if that alone is more.
const (
	pageBudget = 128 << 20
	keptBudget = 4 << 30
	factBudget = 8 << 20
	// minWeight is what any item counts for, which bounds their number.
	minWeight = 1 << 10
)

// previewCache holds what is known of outputs, under their versions. Its files are in the scratch directory.
type previewCache struct {
	pages    lruCache[pageKey, Page]
	counts   lruCache[CacheKey, int64]
	profiles lruCache[profileKey, Profile]
	kept     lruCache[CacheKey, materializedResult]
	// sorted notes the remote outputs with no order whose pages are sorted by their fields.
	sorted lruCache[CacheKey, bool]

	// localGeneration and remoteGeneration are part of each version, so raising one forgets all results of its kind.
	localGeneration, remoteGeneration atomic.Int64
}

// A lruCache is a map that drops what has gone unused for longest. Its zero value is empty.
type lruCache[K comparable, V any] struct {
	mutex    sync.Mutex
	elements map[K]*list.Element
	recent   list.List
	weight   int64
}

type shelved[K comparable, V any] struct {
	key    K
	value  V
	weight int64
}

func (s *lruCache[K, V]) get(key K) (value V, found bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	element, found := s.elements[key]
	if !found {
		return value, false
	}
	s.recent.MoveToFront(element)
	return element.Value.(shelved[K, V]).value, true
}

// put returns the values that it has replaced or dropped.
func (s *lruCache[K, V]) put(key K, value V, weight, budget int64) (dropped []V) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	drop := func(element *list.Element) {
		item := s.recent.Remove(element).(shelved[K, V])
		delete(s.elements, item.key)
		s.weight, dropped = s.weight-item.weight, append(dropped, item.value)
	}
	if element, found := s.elements[key]; found {
		drop(element)
	} else if s.elements == nil {
		s.elements = map[K]*list.Element{}
	}
	weight += minWeight
	s.elements[key], s.weight = s.recent.PushFront(shelved[K, V]{key, value, weight}), s.weight+weight
	for s.weight > budget && s.recent.Len() > 1 {
		drop(s.recent.Back())
	}
	return dropped
}

// ForgetFetched drops every preview, count and profile that has come from a remote warehouse.
func (e *Engine) ForgetFetched() { e.previews.remoteGeneration.Add(1) }
