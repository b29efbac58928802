//! Work shared among threads that live for one call: a global pool would hang after `fork`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::error::{Error, Result};

/// Says whether to give up. Long work asks it often, and only on the calling thread.
pub type Stop<'a> = &'a dyn Fn() -> bool;

/// Hears the share of a long job that is done, and may stop it with an error.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

pub fn check(stop: Stop) -> Result<()> {
    if stop() { Err(Error::Interrupted) } else { Ok(()) }
}

/// Asks a [`Stop`] between tasks of unknown length: after each slow one, and seldom among quick ones.
#[derive(Default)]
pub struct Pacer {
    last_look: Option<Instant>,
    /// How many tasks pass between two looks, and how many are still to pass.
    gap: u32,
    left: u32,
}

impl Pacer {
    #[inline]
    pub fn check(&mut self, stop: Stop) -> Result<()> {
        if self.left > 0 {
            self.left -= 1;
            return Ok(());
        }
        let now = Instant::now();
        let is_quick = self.last_look.replace(now).is_some_and(|last| now - last < Duration::from_millis(1));
        self.gap = if is_quick { (8 * self.gap).clamp(8, 64) } else { 0 };
        self.left = self.gap;
        check(stop)
    }
}

/// Does all `jobs` on up to `threads` threads, this one included, and gives what each thread gathered.
pub fn parallel_for<Job, Gathered: Default + Send>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    stop: Stop,
    work: impl Fn(Job, &mut Gathered, Stop) -> Result<()> + Sync,
) -> Result<Vec<Gathered>> {
    let helpers = threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).saturating_sub(1);
    let (jobs, failed) = (Mutex::new(jobs), AtomicBool::new(false));
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |stop: Stop| {
        let mut gathered = Gathered::default();
        while let Some(job) = next_job() {
            check(stop)
                .and_then(|()| work(job, &mut gathered, stop))
                .inspect_err(|_| failed.store(true, Relaxed))?;
        }
        Ok(gathered)
    };
    if helpers == 0 {
        return Ok(vec![drain(stop)?]);
    }
    let mut results = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; helpers] {
            let (drain, failed) = (&drain, &failed);
            // If the system has no thread to spare, the others do its share.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || drop(sender.send(drain(&|| failed.load(Relaxed)))));
        }
        let mut results = vec![drain(&|| failed.load(Relaxed) || stop())];
        loop {
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Ok(result) => results.push(result),
                Err(mpsc::RecvTimeoutError::Disconnected) => return results,
                Err(mpsc::RecvTimeoutError::Timeout) if !failed.load(Relaxed) && stop() => {
                    failed.store(true, Relaxed);
                    results.push(Err(Error::Interrupted));
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
        }
    });
    // One thread's error interrupts the others, and is the one to report.
    results.sort_by_key(|result| matches!(result, Err(Error::Interrupted)));
    results.into_iter().collect()
}
