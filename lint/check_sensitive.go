package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// A rule tells everyone where its path is, so it must not name a secret.

var (
	secretNames = []string{".env", ".htpasswd", ".ssh", ".aws", "id_rsa", "secret", "secrets"}
	secretTypes = []string{".sql", ".sql.gz", ".bak", ".pem", ".env"}
	// Pages about backups, such as /products/backup-software, are not backups.
	backupName = regexp.MustCompile(`^[_.]?((db|sql|site|www|old|database)[-_]?)?backups?([-_.]?\d.*|[-_](db|old|files))?(\.(zip|tar|tgz|tar\.gz))?$`)
)

func (c *checker) checkSensitive(d robots.Directive) {
	// A rule with a wildcard does not say where anything is.
	path, _, _ := strings.Cut(strings.TrimRight(d.Value, "*$"), "?")
	if d.Kind != robots.KindDisallow || strings.Contains(path, "*") {
		return
	}
	for segment := range strings.SplitSeq(path, "/") {
		if isSensitive(ascii.ToLower(segment)) {
			c.report(d, Warning, SensitivePath, "anyone can read this file, so the rule advertises %s and does not protect it; require a login, or take it off the server", quote(segment))
			return
		}
	}
}

func isSensitive(name string) bool {
	return slices.Contains(secretNames, name) || strings.HasPrefix(name, ".env.") ||
		slices.ContainsFunc(secretTypes, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		strings.Contains(name, "backup") && backupName.MatchString(name)
}
