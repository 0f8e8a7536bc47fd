package lint

import (
	"net/http"
	"slices"
)

// maxFixRounds bounds the work of [Fix]. Most files need two or three.
const maxFixRounds = 200

// Fix applies the fix of every finding that [Check] returns, repeats until no fix is left, and
// returns the new file. It keeps a UTF-8 byte-order mark, but UTF-16 becomes UTF-8. Findings with a
// code among ignored are not fixed.
func Fix(src []byte, requested, ignored []Code) []byte {
	return Response{Status: http.StatusOK, Body: src}.Fix(requested, ignored)
}

// Fix is like the function [Fix], for a file whose URL is known.
func (r Response) Fix(requested, ignored []Code) []byte {
	if !slices.Contains(ignored, NotUTF8) {
		r.Body = Patch{}.ApplyKeepingMark(r.Body)
	}
	for range maxFixRounds {
		p := newPass(r.Body, &r)
		all := p.findAll()
		fixes := slices.DeleteFunc(p.shown(all, requested), func(f Finding) bool { return slices.Contains(ignored, f.Code) })
		p.vetFixes(fixes, all)
		fixes = slices.DeleteFunc(fixes, func(f Finding) bool { return f.Patch == nil })
		if len(fixes) == 0 {
			break
		}
		r.Body = p.batch(fixes, all).ApplyKeepingMark(r.Body)
	}
	return r.Body
}

// batch combines as many of the fixes as are safe together into one patch. Fixes of single lines go
// first, since they may make the others unnecessary. The others are applied one at a time.
func (p *pass) batch(fixes, all []Finding) (patch Patch) {
	for _, f := range fixes {
		if s := f.Patch[0]; len(f.Patch) == 1 && s.Line == f.Line && s.Remove == 1 && (f.Fix != "" || s.Insert == nil) &&
			(patch == nil || patch[len(patch)-1].Line < s.Line) {
			patch = append(patch, s)
		}
	}
	if patch == nil {
		return fixes[0].Patch
	}
	// Two fixes that are each harmless can close the site when they are combined.
	for len(patch) > 1 && p.harm(patch, false, all) != "" {
		patch = patch[:len(patch)/2]
	}
	return patch
}
