//go:build unix

package browser

import (
	"os/exec"
	"syscall"
	"testing"
)

func TestSuspendedServer(t *testing.T) {
	p, s, _ := openShop(t)
	check(t, s.process.Signal(syscall.SIGSTOP))
	p.awaitText("#trouble", "The server is not answering")
	check(t, s.process.Signal(syscall.SIGCONT))
	p.await("$('#trouble').innerText", "")
}

func TestBannerGivesTheCommand(t *testing.T) {
	s := serve(t, tempFile(t, "it's mine.txt", shop))
	p := open(t, s.url)
	s.stop()
	p.awaitText("#trouble code", "serve")
	again := exec.CommandContext(t.Context(), "sh", "-c", "exec "+eval[string](p, "$('#trouble code').innerText"))
	check(t, again.Start())
	t.Cleanup(func() { again.Wait() })
	p.await("$('#trouble').innerText", "")
}
