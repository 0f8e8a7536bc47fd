package polite_test

// How long a response keeps its slot, and when a stalled one is given up.

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// A trickle gives one byte after each of its waits.
type trickle struct {
	ctx   context.Context
	waits []time.Duration
}

func (r *trickle) Read(p []byte) (int, error) {
	if len(r.waits) == 0 {
		return 0, io.EOF
	}
	select {
	case <-time.After(r.waits[0]):
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
	r.waits = r.waits[1:]
	return copy(p, "x"), nil
}

const bigFile = home + "big"

func (w *web) serveSlowly(waits ...time.Duration) {
	w.Base = transportFunc(func(req *http.Request) (*http.Response, error) {
		resp, err := w.answer(req)
		if req.URL.String() == bigFile {
			resp.Body = io.NopCloser(&trickle{req.Context(), waits})
		}
		return resp, err
	})
}

func (w *web) read(url string) error {
	resp, err := w.client.Get(url)
	if err == nil {
		_, err = io.ReadAll(resp.Body) // The end of the body frees the slot, with no Close.
	}
	return err
}

func TestADownloadKeepsItsSlot(t *testing.T) {
	for file, starts := range map[string][]float64{rules: {0, 0, 0, 0, 6, 6}, slow: {0, 16, 32, 48, 64, 80}} {
		inWeb(t, file, func(t *testing.T, w *web) {
			w.MaxWait = day
			w.serveSlowly(3*time.Second, 3*time.Second)
			together(6, func(int) { want(t, w.read(bigFile), nil) })()
			w.wantArrivals(bigFile, starts...)
		})
	}
}

func TestAnIdleBodyGivesUpItsSlotAndStaysReadable(t *testing.T) {
	for file, starts := range map[string][]float64{rules: {3, 62}, slow: {12, 72}} {
		inWeb(t, file, func(t *testing.T, w *web) {
			w.MaxInFlight = 1
			w.serveSlowly(2*time.Second, 2*time.Second)
			resp, err := w.client.Get(bigFile)
			want(t, err, nil)
			resp.Body.Read(make([]byte, 1))
			want(t, w.get(home), nil)

			time.Sleep(time.Until(w.start.Add(time.Minute)))
			if rest, err := io.ReadAll(resp.Body); string(rest) != "x" || err != nil {
				t.Errorf("the rest of the body is %q, %v", rest, err)
			}
			resp.Body.Close()
			want(t, w.get(home), nil)
			w.wantArrivals(home, starts...)
			if n := w.Stats().InFlight; n != 0 {
				t.Errorf("%d pages are in flight", n)
			}
		})
	}
}

func TestClosingABodyStartsTheDelayAtItsLastByte(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		resp, err := w.client.Get(home)
		want(t, err, nil)
		time.Sleep(900 * time.Millisecond)
		resp.Body.Close()
		want(t, w.get(home), nil)
		w.wantArrivals(home, 0, 10)
	})
}

func TestAMinuteOfSilenceCancelsARequestWithNoOtherLimit(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.serveSlowly(59*time.Second, 59*time.Second, time.Hour)
		w.serve(home, reply{after: time.Hour})
		wantTimeout(t, w.get(home))
		w.wantClock(time.Minute)

		resp, err := w.client.Get(bigFile)
		want(t, err, nil)
		time.Sleep(time.Hour) // This is not the site's silence.
		body, err := io.ReadAll(resp.Body)
		if wantTimeout(t, err); len(body) != 2 {
			t.Errorf("read %q", body)
		}
		w.wantClock(time.Hour + 238*time.Second)

		ctx, cancel := context.WithTimeout(t.Context(), day)
		defer cancel()
		want(t, w.getContext(ctx, home), nil)
	})
}

func TestASlowUploadIsNoSilence(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.Base = transportFunc(func(req *http.Request) (*http.Response, error) {
			for req.Body != nil && req.Context().Err() == nil {
				if _, err := req.Body.Read(make([]byte, 1)); err != nil {
					break
				}
				time.Sleep(50 * time.Second)
			}
			if err := req.Context().Err(); err != nil {
				return nil, err
			}
			return w.answer(req)
		})
		resp, err := w.client.Post(home, "text/plain", io.MultiReader(strings.NewReader("abc"), &trickle{t.Context(), []time.Duration{time.Hour}}))
		if want(t, err, nil); err == nil {
			resp.Body.Close()
		}
	})
}
