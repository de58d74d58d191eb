// Package paging is the form in which the API returns lists.
package paging

// Page is part of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"pass as cursor to get the next page; absent on the last"`
}

// Of makes a page from the result of a query for at most limit items.
func Of[T any](items []T, limit int, cursor func(T) string) Page[T] {
	p := Page[T]{Items: append([]T{}, items...)}
	if len(items) > 0 && len(items) >= limit {
		p.Next = cursor(items[len(items)-1])
	}
	return p
}
