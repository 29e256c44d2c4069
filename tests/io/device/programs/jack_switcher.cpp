// jack_switcher NAME: a JACK server on the dummy driver that goes from 48,000 to 44,100 Hz on SIGUSR1 and
// keeps its clients, which `jackd` has no way to do.
#include <jack/control.h>

#include <csignal>
#include <string_view>

namespace {

template <class T>
T* named(const JSList* list, const char* (*name_of)(T*), std::string_view name) {
  while (name_of(static_cast<T*>(list->data)) != name) list = list->next;
  return static_cast<T*>(list->data);
}

void set(const JSList* parameters, std::string_view name, const jackctl_parameter_value& value) {
  jackctl_parameter_set_value(named(parameters, &jackctl_parameter_get_name, name), &value);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGUSR1, SIGTERM}) sigaddset(&signals, number);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  jackctl_server_t* server = jackctl_server_create2(nullptr, nullptr, nullptr);
  const JSList* settings = jackctl_server_get_parameters(server);
  jackctl_parameter_value name{.str = {}};
  std::string_view(argv[1]).copy(name.str, JACK_PARAM_STRING_MAX);
  set(settings, "name", name);
  set(settings, "realtime", {.b = false});
  set(settings, "sync", {.b = true});
  set(settings, "client-timeout", {.i = 80});
  jackctl_driver_t* dummy = named(jackctl_server_get_drivers_list(server), &jackctl_driver_get_name, "dummy");
  set(jackctl_driver_get_parameters(dummy), "monitor", {.b = true});
  if (!jackctl_server_open(server, dummy) || !jackctl_server_start(server)) return 1;

  for (int number = 0; sigwait(&signals, &number) == 0 && number == SIGUSR1;) {
    set(jackctl_driver_get_parameters(dummy), "rate", {.ui = 44100});
    if (!jackctl_server_switch_master(server, dummy)) return 1;
  }
  jackctl_server_stop(server);
  jackctl_server_close(server);
  jackctl_server_destroy(server);
}
