#include "tools/panel/src/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <csignal>
#include <random>

#include "tools/panel/src/assets.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr const char* json_type = "application/json";
constexpr std::size_t most_body_bytes = 256U << 10U;
constexpr std::size_t threads = 8;  // A browser opens up to six connections.

const char* type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

void refuse(Response& response, Status status, std::string_view message) {
  response.status = static_cast<int>(status);
  response.set_content(error_json(message), json_type);
}

// Before the body is read. httplib's size limit holds only for a plain body of a stated length.
httplib::Server::HandlerResponse check_framing(const Request& request, Response& response) {
  // The object is httplib's own and is not const. Compressing for loopback would only cost the game time.
  auto& plain = const_cast<Request&>(request);
  plain.headers.erase("Accept-Encoding");
  plain.ranges.clear();
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (request.method != "GET" && request.method != "HEAD" && !request.has_header("Content-Length"))) {
    refuse(response, Status::length_required, "a body must have a Content-Length and no encoding");
    return httplib::Server::HandlerResponse::Handled;
  }
  return httplib::Server::HandlerResponse::Unhandled;
}

// Puts httplib's own refusals into words.
void explain(const Request& /*request*/, Response& response) {
  if (!response.body.empty()) return;
  const auto status = static_cast<Status>(response.status);
  refuse(response, status,
         status == Status::not_found ? "there is no such route"
         : status == Status::too_large
             ? fmt::format("a request has a limit of {} KiB", most_body_bytes >> 10U)
             : "the request is malformed");
}

void report(const Request& /*request*/, Response& response, const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& refusal) {
    refuse(response, refusal.status, refusal.what());
  } catch (const std::exception& error) {
    refuse(response, Status::internal, error.what());
  } catch (...) {
    refuse(response, Status::internal, "a callback threw");
  }
}

// Has a std::random_device draw on the system's generator, which is fit for secrets.
#ifdef _WIN32
constexpr const char* system_random = "rand_s";
#else
constexpr const char* system_random = "/dev/urandom";
#endif

Result<std::string> random_token() try {
  std::random_device random(system_random);
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
} catch (const std::exception&) {
  return Error(ErrorCode::device, "the system gave no random bytes for the panel's token");
}

// httplib's default would let a second process share the port and be sent the token.
#ifdef _WIN32
constexpr int own_the_port = SO_EXCLUSIVEADDRUSE;
std::string why_not_listening() {
  return "the port is in use or reserved";
}
#else
constexpr int own_the_port = SO_REUSEADDR;
std::string why_not_listening() {
  return std::generic_category().message(errno);
}
#endif

// httplib has the whole process ignore SIGPIPE. Its threads block that signal instead.
std::unique_ptr<httplib::Server> new_server() {
#ifdef _WIN32
  return std::make_unique<httplib::Server>();
#else
  struct sigaction before{};
  sigaction(SIGPIPE, nullptr, &before);
  auto server = std::make_unique<httplib::Server>();
  sigaction(SIGPIPE, &before, nullptr);
  return server;
#endif
}

const Asset& asset_named(std::string_view name) {
  return *std::ranges::find(assets(), name, &Asset::name);
}

void send_asset(Response& response, const Asset& asset) {
  response.set_content(asset.bytes.data(), asset.bytes.size(), type_of(asset.name));
}

}  // namespace

Server::Server(Link& link) : link_(link), http_(new_server()) {
  http_->set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, own_the_port, reinterpret_cast<const char*>(&on), sizeof on);
  });
  // Closing waits for every open connection, so none is kept alive and a silent one is soon dropped.
  http_->set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1).set_write_timeout(1);
  http_->set_tcp_nodelay(true).set_payload_max_length(most_body_bytes);
  http_->set_default_headers({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
       "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
      {"Cache-Control", "no-store"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
  });
  http_->set_pre_routing_handler(check_framing);
  http_->set_error_handler(httplib::Server::Handler(explain));
  http_->set_exception_handler(report);
  http_->new_task_queue = [] { return new httplib::ThreadPool(threads); };
  add_routes();
}

Server::~Server() {
  link_.game->mailbox.close();
  http_->stop();
  if (thread_.joinable()) thread_.join();
}

void Server::add_routes() {
  for (const Asset& asset : assets()) {
    // The page's scripts and styles are the same for everyone, and a module's imports cannot carry a token.
    const bool page = asset.name == "index.html";
    http_->Get(page ? "/" : fmt::format("/assets/{}", asset.name),
               [this, &asset, page](const Request& request, Response& response) {
                 check_sender(request);
                 const bool stranger = page && !has_token(request);
                 if (stranger) response.status = static_cast<int>(Status::forbidden);
                 send_asset(response, stranger ? asset_named("expired.html") : asset);
               });
  }
  for (const Route& route : routes()) {
    const std::string path = fmt::format("/api/v1/{}", route.name);
    const httplib::Server::Handler handler = [this, &route](const Request& request, Response& response) {
      check_sender(request);
      if (!has_token(request))
        throw Refusal(Status::forbidden,
                      "the token is missing or wrong: open the address that the panel gave");
      response.set_content(answer(route, link_, route.post ? request.body : request.get_param_value("since")),
                           json_type);
    };
    route.post ? http_->Post(path, handler) : http_->Get(path, handler);
  }
}

// A foreign Host is how a web page reaches loopback through its own DNS name.
void Server::check_sender(const Request& request) const {
  const std::string host = request.get_header_value("Host");
  const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
  if (host != loopback + port && host != "localhost" + port) {
    throw Refusal(Status::forbidden, "the Host is not this panel's");
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    throw Refusal(Status::forbidden, "the Origin is not this panel's");
  }
}

bool Server::has_token(const Request& request) const {
  const std::string given = request.get_param_value("token");
  // Every byte is compared, so that the time taken does not tell how many were right.
  std::size_t difference = given.size() ^ token_.size();
  for (std::size_t i = 0; i < std::min(given.size(), token_.size()); ++i) difference |= given[i] ^ token_[i];
  return difference == 0;
}

Result<std::string> Server::start(int port) {
  auto token = random_token();
  if (!token) return token.error();
  token_ = *std::move(token);
  port_ = port == 0 ? http_->bind_to_any_port(loopback) : http_->bind_to_port(loopback, port) ? port : -1;
  if (port_ < 0) {
    return Error(ErrorCode::device,
                 fmt::format("the panel cannot listen on {}:{}: {}", loopback, port, why_not_listening()));
  }
  thread_ = start_quiet_thread("mixtide-panel", [this] {
    http_->listen_after_bind();
    ended_ = true;
  });
  // Until then stop() would do nothing.
  while (!http_->is_running() && !ended_) std::this_thread::sleep_for(std::chrono::microseconds(100));
  return fmt::format("http://{}:{}/?token={}", loopback, port_, token_);
}

}  // namespace mixtide::detail::panel
