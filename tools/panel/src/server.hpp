#pragma once

#include <memory>
#include <string>
#include <thread>

#include "tools/panel/src/api.hpp"

namespace httplib {
class Server;
struct Request;
struct Response;
}  // namespace httplib

namespace mixtide::detail::panel {

/// Serves the page and the routes on loopback, to those who have the token.
class Server {
 public:
  explicit Server(Link& link);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Closes the link's mailbox, and waits for the threads.
  ~Server();

  /// Gives the page's address, once it is being served.
  Result<std::string> start(int port);

 private:
  void add_routes();
  void check_sender(const httplib::Request& request) const;
  bool has_token(const httplib::Request& request) const;

  Link& link_;
  std::string token_;
  int port_ = 0;
  std::unique_ptr<httplib::Server> http_;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

}  // namespace mixtide::detail::panel
