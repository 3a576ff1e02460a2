#pragma once

#include <exception>

#include "base/basics.hpp"

namespace furlong {

/// From now on INT, TERM and HUP ask furlong to stop in good order, where they would have killed it. If it is deep in
/// some computation and has not looked for half a second, it ends there, which the stored results survive as any kill.
void catch_interrupts();

/// While one lives, furlong does not end in that way, since it has hooks to run or jobs to cancel first.
class HasWorkToFinish : Immovable {
 public:
  HasWorkToFinish();
  ~HasWorkToFinish();
};

/// The first such signal, or 0.
int interrupt_signal();
/// How many came. Clean-up goes on after the first, and a second one ends that too.
int interrupt_count();

/// Waits until the descriptor can be read (pass -1 for none), the time has passed, or there have been more than
/// `tolerated` interrupts. Returns whether it can be read.
bool wait_for(int descriptor, double seconds, int tolerated = 0);

/// Unwinds the work in hand after an interrupt.
struct Interrupted : std::exception {};

void throw_if_interrupted();

}  // namespace furlong
