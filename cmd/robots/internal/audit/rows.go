package audit

// A Row is some crawlers of one purpose that fare alike. They all have their own
// groups, or all the same one.
type Row []Entry

// Rows gathers entries that fare alike, though perhaps by different lines, and
// keeps their order.
func Rows(entries []Entry) []Row {
	return gather(entries, func(s *shared) string { return s.rules })
}

// ExactRows is [Rows] for entries that fare alike by the same lines.
func ExactRows(entries []Entry) []Row {
	return gather(entries, func(s *shared) *shared { return s })
}

func gather[Key comparable](entries []Entry, keyOf func(*shared) Key) (rows []Row) {
	type likeness struct {
		purpose, group          string
		ownGroup, mayIgnoreFile bool
		outcome                 Key
	}
	index := map[likeness]int{}
	for _, e := range entries {
		key := likeness{e.Purpose, e.Group, e.HasOwnGroup(), e.MayIgnoreFile, keyOf(e.shared)}
		if key.ownGroup {
			key.group = ""
		}
		i, ok := index[key]
		if !ok {
			i, index[key], rows = len(rows), len(rows), append(rows, nil)
		}
		rows[i] = append(rows[i], e)
	}
	return rows
}
