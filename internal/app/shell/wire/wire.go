// Package wire is how a command line finds its session's socket, and what
// crosses it.
//
// Package fastpath uses it before the rest of the program is initialised, so it
// imports only what is ready as early as os: not strings, fmt or, on Unix, net.
//
// A session outlives the build that started it. Fields may be added to the end
// of a Request or a Response, and nothing else may change.
package wire

import (
	"errors"
	"io"
	"os"
	"strconv"
)

// Route is where a Request is posted.
const Route = "/command"

// Request is a command line and its surroundings.
type Request struct {
	Args, Environ []string
	Folder        string
	Build         string
	// Resolved says that the caller has read its flags, variables and config
	// file, and that Settings lists what they set, as name=value.
	Resolved bool
	Settings []string
}

// NewRequest describes this process's wish to run args.
func NewRequest(args []string, s Session) Request {
	return Request{Args: args, Environ: os.Environ(), Folder: s.Folder, Build: Build()}
}

// Build tells this program's file from one that replaces it.
func Build() string {
	path, _ := os.Executable() // Stat fails too
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

// Response is what the command prints, and its exit code.
type Response struct {
	Code           int
	Stdout, Stderr string
}

// Declined is the Code of a request that was not run, and may be sent again.
const Declined = -1

// Print writes the response out, and returns the code to exit with.
func (r Response) Print() int {
	_, _ = os.Stderr.WriteString(r.Stderr) // there is nowhere else to tell
	if _, err := os.Stdout.WriteString(r.Stdout); err != nil && r.Stdout != "" {
		_, _ = os.Stderr.WriteString("axwright: " + err.Error() + "\n")
		return 1
	}
	return r.Code
}

// Encode is the inverse of DecodeRequest.
func (r Request) Encode() string {
	return pack(pack(r.Args...), pack(r.Environ...), r.Folder, r.Build, strconv.FormatBool(r.Resolved), pack(r.Settings...))
}

// DecodeRequest reads the body of a post to Route.
func DecodeRequest(body string) (Request, error) {
	f := unpack(body)
	if len(f) < 6 {
		return Request{}, errors.New("the request is incomplete")
	}
	return Request{Args: unpack(f[0]), Environ: unpack(f[1]), Folder: f[2], Build: f[3], Resolved: f[4] == "true", Settings: unpack(f[5])}, nil
}

// Encode returns the body that answers a Request.
func (r Response) Encode() string { return pack(strconv.Itoa(r.Code), r.Stdout, r.Stderr) }

// Send runs a request in the session. The other side sends its header before it
// does anything, so no answer at all means that nothing was done.
func (s Session) Send(r Request) Response {
	conn, err := s.Dial()
	if err != nil {
		return Response{Code: Declined}
	}
	defer conn.Close()
	body := r.Encode()
	// With HTTP/1.0 the answer is not chunked, and ends with the connection.
	_, _ = io.WriteString(conn, "POST "+Route+" HTTP/1.0\r\nContent-Length: "+strconv.Itoa(len(body))+"\r\n\r\n"+body)
	answer, _ := io.ReadAll(conn) // what has arrived tells how far it got
	if len(answer) == 0 {
		return Response{Code: Declined}
	}
	_, body, _ = cut(string(answer), "\r\n\r\n")
	if f := unpack(body); len(f) >= 3 {
		if code, err := strconv.Atoi(f[0]); err == nil {
			return Response{code, f[1], f[2]}
		}
	}
	return Response{Code: 1, Stderr: "axwright: the session's process ended during the command, which may or may not have had its effect. Start again with axwright open URL\n"}
}

// pack writes each field after its length and a colon.
func pack(fields ...string) string {
	var b []byte
	for _, field := range fields {
		b = append(append(strconv.AppendInt(b, int64(len(field)), 10), ':'), field...)
	}
	return string(b)
}

// unpack returns the fields that are whole.
func unpack(text string) (fields []string) {
	for {
		length, rest, found := cut(text, ":")
		n, err := strconv.Atoi(length)
		if !found || err != nil || n < 0 || n > len(rest) {
			return fields
		}
		fields, text = append(fields, rest[:n]), rest[n:]
	}
}

// cut is strings.Cut.
func cut(text, separator string) (before, after string, found bool) {
	for i := 0; i+len(separator) <= len(text); i++ {
		if text[i:i+len(separator)] == separator {
			return text[:i], text[i+len(separator):], true
		}
	}
	return text, "", false
}
