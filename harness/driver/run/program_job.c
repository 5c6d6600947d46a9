#include "run/program_job.h"

struct execution_spec program_job_spec(struct program_job *job, const char *what)
{
    g_free(job->heading);
    job->heading = g_strdup_printf("%s  %s, %s", job->measurer->title, job->subject->program->name, what);
    progress_show(&job->measurer->progress, job->heading);
    return (struct execution_spec){job->subject->program, job->subject->record->folder, job->heading};
}

void program_job_clear(struct program_job *job)
{
    g_ptr_array_unref(job->printed);
    execution_clear(&job->last);
    g_free(job->stall);
    g_free(job->failure);
    g_free(job->heading);
}
