//! What the operating system allows the process.

/// Enough to serve every socket that was ready before looking for more. By default tokio looks every 61 polls, and on
/// a full core that starves the tasks that did not fit in the thread's own queue.
const POLLS_BETWEEN_LOOKS: u32 = 4096;

pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().event_interval(POLLS_BETWEEN_LOOKS).enable_all().build()
}

/// Raises the limit on open files as far as is allowed, and returns it.
#[cfg(unix)]
pub fn claim_files() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let most = getrlimit(Resource::Nofile).maximum;
    // If this is refused, the old limit stands.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |files| files as usize)
}

#[cfg(not(unix))]
pub fn claim_files() -> usize {
    usize::MAX
}

/// Has the calling thread give way to every other. If the system refuses, it runs as before.
pub(crate) fn run_only_when_idle() {
    let _ = thread_priority::ThreadPriority::Min.set_for_current();
    // The lowest ordinary priority would still be let finish its turn on the core.
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let _ = thread_priority::set_thread_priority_and_policy(
            thread_priority::thread_native_id(),
            ThreadPriority::Min,
            idle,
        );
    }
}
