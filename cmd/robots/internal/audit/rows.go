package audit

// A Row is some crawlers of one purpose that get the same verdicts. Either each has a group
// of its own, or they all obey the same one.
type Row []Entry

// Rows gathers entries with the same verdicts, though perhaps from different lines, and
// keeps their order.
func Rows(entries []Entry) []Row {
	return gather(entries, func(s *shared) string { return s.rules })
}

// ExactRows is [Rows] for entries whose verdicts come from the same lines.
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
