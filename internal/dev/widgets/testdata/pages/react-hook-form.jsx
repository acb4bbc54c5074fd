import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Controller, useForm } from 'react-hook-form';
import { IMaskInput } from 'react-imask';

function SignUp() {
  const { control, register, handleSubmit, formState: { errors } } = useForm({ defaultValues: { phone: '' } });
  const [account, setAccount] = useState(null);
  window.state = () => account;
  return (
    <form onSubmit={handleSubmit(setAccount)}>
      <h1>Sign up</h1>
      <p><label>Name <input {...register('name', { required: true })} /></label></p>
      <p><label>Email <input {...register('email', { pattern: /^\S+@\S+\.\S+$/ })} /></label></p>
      {errors.email && <p>Enter a full address</p>}
      <Controller
        name="phone"
        control={control}
        render={({ field }) => (
          <label>Phone <IMaskInput mask="(000) 000-0000" lazy={false} value={field.value} onAccept={field.onChange} /></label>
        )}
      />
      <p>
        <label htmlFor="plan">Plan</label>
        <select id="plan" {...register('plan')}>
          <option value="free">Free</option>
          <option value="team">Team</option>
        </select>
      </p>
      <button>Register</button>
      {account && <p>{`Welcome, ${account.name}`}</p>}
    </form>
  );
}

createRoot(root).render(<SignUp />);
