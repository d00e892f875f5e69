// Stands in for deqp-vk: it takes the same flags, is as strict about them, and prints and logs in the same form.
// The last word of a case's name says what the case does; see `behaviours`. Words that are not there pass.
//
// FAKE_STATE is a folder for what must outlast the process. While it has a file `broken`, nothing runs.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <string>

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::ofstream state_file(const std::string& name) {
  return std::ofstream(variable("FAKE_STATE") + '/' + name, std::ios::app);
}

bool has_state(const std::string& name) { return std::ifstream(variable("FAKE_STATE") + '/' + name).good(); }

[[noreturn]] void die(const std::string& message) {
  std::printf("FATAL ERROR: %s\n", message.c_str());
  std::raise(SIGKILL);
  std::abort();
}

[[noreturn]] void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // A sanitizer would make it an exit code.
  std::raise(SIGSEGV);
  std::abort();
}

[[noreturn]] void hang() {
  alarm(600);
  while (true) pause();
}

// It holds our output open, as a helper that a driver started would.
void leave_child() {
  const pid_t child = fork();
  if (child == 0) hang();
  state_file("children") << child << '\n';
}

struct Case {
  unsigned attempt = 1;
  std::string verdict = "Pass (ok)";
  bool aborts_run = false;
  bool crashes_afterwards = false;
};

const std::map<std::string, void (*)(Case&)> behaviours = {
    {"fail", [](Case& c) { c.verdict = "Fail (got 1, expected 2)"; }},
    {"unsupported", [](Case& c) { c.verdict = "NotSupported (no such feature)"; }},
    {"warn", [](Case& c) { c.verdict = "QualityWarning (imprecise)"; }},
    {"two_lines", [](Case& c) { c.verdict = "Fail (first line\n  Pass (second line))"; }},
    {"markup", [](Case& c) { c.verdict = "Fail (<a b=\"c\">&amp; ]]> é, #1 \\ \x01\x1b \xff \xef\xbf\xbe)"; }},
    {"flaky", [](Case& c) { c.verdict = c.attempt == 1 ? "Fail (unlucky)" : c.verdict; }},
    {"very_flaky", [](Case& c) { c.verdict = c.attempt <= 2 ? "Fail (unlucky)" : c.verdict; }},
    {"fail_then_skip", [](Case& c) { c.verdict = c.attempt == 1 ? "Fail (broken)" : "NotSupported (gone)"; }},
    {"no_memory", [](Case& c) { c = {.verdict = "ResourceError (out of memory)", .aborts_run = true}; }},
    {"noisy", [](Case&) { std::fputs(std::string(1'000'000, 'x').c_str(), stderr); }},
    {"environment",
     [](Case& c) {
       c.verdict = "Fail (" + variable("VK_DRIVER_FILES") + '|' + variable("VK_ICD_FILENAMES") + '|' +
                   variable("SCORIA_DEVICE") + '|' + variable("EXTRA") + ')';
     }},
    {"crash",
     [](Case&) {
       std::fputs("the driver's last words", stderr);
       crash();
     }},
    {"crash_with_child",
     [](Case&) {
       leave_child();
       crash();
     }},
    {"crash_afterwards", [](Case& c) { c.crashes_afterwards = true; }},
    {"exit", [](Case&) { std::exit(0); }},
    {"hang", [](Case&) { hang(); }},
    {"hang_once",
     [](Case& c) {
       if (c.attempt > 1) return;
       leave_child();
       state_file("hanging");
       hang();
     }},
};

std::map<std::string, std::string> parse_flags(int argc, char** argv) {
  std::map<std::string, std::string> flags;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const size_t equals = argument.find('=');
    if (!flags.emplace(argument.substr(0, equals), argument.substr(equals + 1)).second) die("repeated flag");
    state_file("arguments") << argument << '\n';
  }
  return flags;
}

// In reverse, since deqp keeps its own order and not the list's.
std::set<std::string, std::greater<>> read_cases(const std::string& path) {
  std::set<std::string, std::greater<>> names;
  std::ifstream file(path);
  for (std::string name; std::getline(file, name);) {
    if (name.empty() || name.find_first_of(" #,\r") != std::string::npos) die("Illegal character in test case name");
    if (!names.insert(name).second) die("Duplicate test case");
  }
  if (names.empty()) die("Empty test case name");
  return names;
}

// Returns whether to go on.
bool run_case(const std::string& name, std::ofstream& log) {
  const std::string word = name.substr(name.rfind('.') + 1);
  if (word == "unknown" || word == "no_such_case") return true;
  if (word == "crash_before") crash();

  Case test;
  std::ifstream history(variable("FAKE_STATE") + "/cases");
  for (std::string earlier; std::getline(history, earlier);) test.attempt += earlier == name ? 1 : 0;
  state_file("cases") << name << '\n';

  std::printf("\nTest case '%s'..\n", name.c_str());
  log << "\n#beginTestCaseResult " << name << '\n' << std::flush;
  if (const auto behaviour = behaviours.find(word); behaviour != behaviours.end()) behaviour->second(test);
  log << "<Text>log of " << name << "</Text>\n#endTestCaseResult\n" << std::flush;
  std::printf("  %s\n", test.verdict.c_str());
  if (test.crashes_afterwards) crash();
  return !test.aborts_run;
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::map<std::string, std::string> flags = parse_flags(argc, argv);
  std::puts("dEQP Core fake starting..");
  if (has_state("broken")) die("VK_ERROR_INCOMPATIBLE_DRIVER");

  std::ofstream log(flags["--deqp-log-filename"]);
  log << "#sessionInfo releaseName fake\n#beginSession\n";
  for (const std::string& name : read_cases(flags["--deqp-caselist-file"])) {
    if (run_case(name, log)) continue;
    std::puts("\nDONE!\n\nTest run totals:\nTest run was ABORTED!");
    return 1;
  }
  std::puts("\nDONE!\n\nTest run totals:\n  Passed:        1/1 (100.0%)");
}
