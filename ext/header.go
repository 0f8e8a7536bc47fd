package ext

import (
	"fmt"
	"net/http"
	"strings"
)

// MaxHeaderSize is how many bytes the lines of one preference header may have
// together. A longer one is an error.
const MaxHeaderSize = 64 << 10

const tdmReservation = "TDM-Reservation"

// headerStatements returns what a response's header states.
func headerStatements(header http.Header) (all []Statement, err error) {
	for _, field := range []struct {
		name  string
		parse func(string) ([]Statement, error)
	}{{contentUsage, parseUsage}, {contentSignal, parseSignal}, {tdmReservation, parseReservation}} {
		lines, size := header.Values(field.name), 0
		if len(lines) == 0 {
			continue
		}
		for _, line := range lines {
			size += max(len(line), 1)
		}
		if size > MaxHeaderSize {
			return nil, fmt.Errorf("ext: the %s header has more than %d KiB", field.name, MaxHeaderSize>>10)
		}
		// The lines of a header are one list (RFC 9110 5.3).
		value := strings.Join(lines, ", ")
		statements, _ := field.parse(value)
		all = append(all, withSource(statements, 0, field.name+": "+value)...)
	}
	return all, nil
}
